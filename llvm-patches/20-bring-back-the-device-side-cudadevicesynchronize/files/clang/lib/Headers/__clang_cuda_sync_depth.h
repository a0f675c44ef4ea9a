//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A program that waits sets cudaLimitDevRuntimeSyncDepth, which a GPU with no
/// wait of its own refuses. Ours has no depth, so the value is only remembered.
///
//===----------------------------------------------------------------------===//

#ifndef __CLANG_CUDA_SYNC_DEPTH_H__
#define __CLANG_CUDA_SYNC_DEPTH_H__

#if CUDA_VERSION >= 12000 && defined(__CUDACC_RDC__) && !defined(__CUDA_ARCH__)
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

extern "C" cudaError_t
cudaDeviceSetLimit(cudaLimit, size_t) __asm__("__clang_cuda_set_limit");
extern "C" cudaError_t
cudaDeviceGetLimit(size_t *, cudaLimit) __asm__("__clang_cuda_get_limit");

extern "C" inline cudaError_t cudaDeviceSetLimit(cudaLimit __limit,
                                                 size_t __value) {
  if (!__clang_cuda::__is_ours(__limit))
    return __clang_cuda::__nv_set_limit(__limit, __value);
  __clang_cuda::__sync_depth() = __value;
  return cudaSuccess;
}

extern "C" inline cudaError_t cudaDeviceGetLimit(size_t *__value,
                                                 cudaLimit __limit) {
  if (!__clang_cuda::__is_ours(__limit))
    return __clang_cuda::__nv_get_limit(__value, __limit);
  *__value = __clang_cuda::__sync_depth();
  return cudaSuccess;
}
#endif

#endif // __CLANG_CUDA_SYNC_DEPTH_H__
