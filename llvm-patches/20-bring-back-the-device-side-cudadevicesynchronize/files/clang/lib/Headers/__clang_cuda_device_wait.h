//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device-side cudaDeviceSynchronize(), where NVIDIA's runtime has none.
///
//===----------------------------------------------------------------------===//

#ifndef __CLANG_CUDA_DEVICE_WAIT_H__
#define __CLANG_CUDA_DEVICE_WAIT_H__

#if CUDA_VERSION >= 12000 && !defined(CUDA_FORCE_CDP1_IF_SUPPORTED)

// The launch optimiser replaces every call. The attribute gives it the location
// of one that it cannot.
#if defined(__CUDACC_RDC__) && __CUDA_ARCH__ >= 350
extern "C" __device__
    __attribute__((error("it needs LLVM's passes"))) cudaError_t
    cudaDeviceSynchronize(void) __asm__("__nv_launch_wait");
#elif defined(__CUDA_ARCH__)
extern "C" __device__
    __attribute__((error("in device code it needs -fgpu-rdc"))) cudaError_t
    cudaDeviceSynchronize(void);
#else
extern "C" __device__ cudaError_t cudaDeviceSynchronize(void);
#endif

#endif

#if CUDA_VERSION >= 12000 && defined(__CUDACC_RDC__) && !defined(__CUDA_ARCH__)
// A program that waits sets this limit, which a GPU with no wait of its own
// refuses. Ours has no depth to set, so the value is only remembered.
namespace __clang_cuda {
extern "C" cudaError_t __nv_set_limit(cudaLimit,
                                      size_t) __asm__("cudaDeviceSetLimit");
extern "C" cudaError_t __nv_get_limit(size_t *,
                                      cudaLimit) __asm__("cudaDeviceGetLimit");

inline size_t &__sync_depth() {
  static size_t __depth = 2;
  return __depth;
}

/// Whether the current device would refuse \p __limit for that reason.
inline bool __is_ours(cudaLimit __limit) {
  int __device = 0, __major = 0;
  return __limit == cudaLimitDevRuntimeSyncDepth && !cudaGetDevice(&__device) &&
         !cudaDeviceGetAttribute(&__major, cudaDevAttrComputeCapabilityMajor,
                                 __device) &&
         __major >= 9;
}
} // namespace __clang_cuda

extern "C" inline cudaError_t __clang_cuda_set_limit(cudaLimit __limit,
                                                     size_t __value) {
  if (!__clang_cuda::__is_ours(__limit))
    return __clang_cuda::__nv_set_limit(__limit, __value);
  __clang_cuda::__sync_depth() = __value;
  return cudaSuccess;
}

extern "C" inline cudaError_t __clang_cuda_get_limit(size_t *__value,
                                                     cudaLimit __limit) {
  if (!__clang_cuda::__is_ours(__limit))
    return __clang_cuda::__nv_get_limit(__value, __limit);
  *__value = __clang_cuda::__sync_depth();
  return cudaSuccess;
}

extern "C" __device__ cudaError_t __clang_cuda_get_limit(size_t *, cudaLimit);
#define cudaDeviceSetLimit(...) __clang_cuda_set_limit(__VA_ARGS__)
#define cudaDeviceGetLimit(...) __clang_cuda_get_limit(__VA_ARGS__)
#endif

#endif // __CLANG_CUDA_DEVICE_WAIT_H__
