//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Completes cuda_device_runtime_api.h. For nvcc, the host and device
/// declarations of a function are one entity, so the device side gets the
/// host's default arguments and template definitions. For clang they are
/// overloads.
///
//===----------------------------------------------------------------------===//

#ifndef __CLANG_CUDA_DEVICE_RUNTIME_H__
#define __CLANG_CUDA_DEVICE_RUNTIME_H__
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 350

extern "C" {
__device__ cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t,
                                           unsigned int = 0);
__device__ cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0);
__device__ cudaError_t cudaMemcpyAsync(void *, const void *, size_t,
                                       cudaMemcpyKind, cudaStream_t = 0);
__device__ cudaError_t cudaMemcpy2DAsync(void *, size_t, const void *, size_t,
                                         size_t, size_t, cudaMemcpyKind,
                                         cudaStream_t = 0);
__device__ cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *,
                                         cudaStream_t = 0);

// The host pass poses as a GPU too new for the legacy wait, but it must accept
// whatever a device pass does.
#if !defined(__CUDA_ARCH__) &&                                                 \
    (CUDA_VERSION < 12000 || defined(CUDA_FORCE_CDP1_IF_SUPPORTED))
__device__ cudaError_t cudaDeviceSynchronize(void);
#endif
} // extern "C"

// libcudadevrt lacks this. Its one flag is for stream capture, on the host.
static __inline__ __device__ cudaError_t cudaEventRecordWithFlags(
    cudaEvent_t __event, cudaStream_t __stream = 0, unsigned int __flags = 0) {
  return __flags ? cudaErrorInvalidValue : cudaEventRecord(__event, __stream);
}

template <typename __T>
static __inline__ __device__ cudaError_t cudaMalloc(__T **__ptr,
                                                    size_t __size) {
  return ::cudaMalloc((void **)(void *)__ptr, __size);
}

template <typename __T>
static __inline__ __device__ cudaError_t
cudaFuncGetAttributes(cudaFuncAttributes *__attr, __T *__entry) {
  return ::cudaFuncGetAttributes(__attr, (const void *)__entry);
}

template <typename __T>
static __inline__ __device__ cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *__blocks, __T __func,
                                              int __threads, size_t __shared) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      __blocks, (const void *)__func, __threads, __shared);
}

template <typename __T>
static __inline__ __device__ cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *__blocks,
                                                       __T __func,
                                                       int __threads,
                                                       size_t __shared,
                                                       unsigned int __flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      __blocks, (const void *)__func, __threads, __shared, __flags);
}

#endif // !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 350
#endif // __CLANG_CUDA_DEVICE_RUNTIME_H__
