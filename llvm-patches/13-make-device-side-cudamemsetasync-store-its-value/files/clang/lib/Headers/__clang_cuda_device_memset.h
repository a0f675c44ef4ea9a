//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device-side cudaMemset*Async. Those in libcudadevrt ignore their value
/// and store zeros, so they serve here only for zeros and for reporting invalid
/// arguments.
///
//===----------------------------------------------------------------------===//

#ifndef __CLANG_CUDA_DEVICE_MEMSET_H__
#define __CLANG_CUDA_DEVICE_MEMSET_H__
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 350

#pragma push_macro("__NVIDIA")
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __NVIDIA(__name) __nv_##__name##_ptsz
#else
#define __NVIDIA(__name) __nv_##__name
#endif

struct __clang_cuda_fill {
  cudaPitchedPtr __dst;
  cudaExtent __extent;
  unsigned char __value;

  /// Whether the fill needs our kernel, and is valid.
  __device__ bool __is_ours() const {
    return __value && __dst.ptr && __isGlobal(__dst.ptr) && __extent.width &&
           __extent.height && __extent.depth && __extent.width <= __dst.pitch &&
           (__extent.depth == 1 || __extent.height <= __dst.ysize);
  }

  /// How many aligned 16-byte pieces a row can touch.
  __device__ size_t __pieces_per_row() const { return __extent.width / 16 + 2; }

  __device__ size_t __pieces() const {
    return __pieces_per_row() * __extent.height * __extent.depth;
  }
};

// A __global__ function would be emitted in every file, and a template would
// keep host code from deducing the type of cudaMemsetAsync.
#ifdef __CUDA_ARCH__
__attribute__((nvptx_kernel))
#endif
__inline__ __device__ void __clang_cuda_fill_kernel(__clang_cuda_fill __f) {
  for (size_t __i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
       __i < __f.__pieces(); __i += (size_t)gridDim.x * blockDim.x) {
    size_t __row = __i / __f.__pieces_per_row();
    size_t __y = __row % __f.__extent.height, __z = __row / __f.__extent.height;
    char *__begin =
        (char *)__f.__dst.ptr + (__z * __f.__dst.ysize + __y) * __f.__dst.pitch;
    char *__end = __begin + __f.__extent.width;
    char *__piece =
        __begin - (size_t)__begin % 16 + __i % __f.__pieces_per_row() * 16;
    if (__piece >= __begin && __piece + 16 <= __end) {
      unsigned __word = __f.__value * 0x01010101u;
      *(uint4 *)__piece = make_uint4(__word, __word, __word, __word);
      continue;
    }
    for (char *__p = __piece; __p != __piece + 16; ++__p)
      if (__p >= __begin && __p < __end)
        *__p = __f.__value;
  }
}

/// Launches by hand, because `<<<>>>` does not return the launch's own status.
static __inline__ __device__ cudaError_t
__clang_cuda_launch_fill(const __clang_cuda_fill &__f, cudaStream_t __stream) {
  size_t __blocks = (__f.__pieces() + 255) / 256;
  void *__buffer =
      cudaGetParameterBufferV2((void *)__clang_cuda_fill_kernel,
                               __blocks < 4096 ? __blocks : 4096, 256, 0);
  if (!__buffer)
    return cudaPeekAtLastError();
  *(__clang_cuda_fill *)__buffer = __f;
  return cudaLaunchDeviceV2(__buffer, __stream);
}

static __inline__ __device__ cudaError_t
cudaMemset3DAsync(cudaPitchedPtr __dst, int __value, cudaExtent __extent,
                  cudaStream_t __stream = 0) {
  __clang_cuda_fill __f = {__dst, __extent, (unsigned char)__value};
  return __f.__is_ours()
             ? __clang_cuda_launch_fill(__f, __stream)
             : __NVIDIA(cudaMemset3DAsync)(__dst, __value, __extent, __stream);
}

static __inline__ __device__ cudaError_t
cudaMemset2DAsync(void *__ptr, size_t __pitch, int __value, size_t __width,
                  size_t __height, cudaStream_t __stream = 0) {
  // The pitch of a single row does not matter.
  __clang_cuda_fill __f = {
      {__ptr, __height == 1 ? __width : __pitch, __width, __height},
      {__width, __height, 1},
      (unsigned char)__value};
  return __f.__is_ours()
             ? __clang_cuda_launch_fill(__f, __stream)
             : __NVIDIA(cudaMemset2DAsync)(__ptr, __pitch, __value, __width,
                                           __height, __stream);
}

static __inline__ __device__ cudaError_t cudaMemsetAsync(
    void *__ptr, int __value, size_t __count, cudaStream_t __stream = 0) {
  __clang_cuda_fill __f = {
      {__ptr, __count, __count, 1}, {__count, 1, 1}, (unsigned char)__value};
  return __f.__is_ours()
             ? __clang_cuda_launch_fill(__f, __stream)
             : __NVIDIA(cudaMemsetAsync)(__ptr, __value, __count, __stream);
}

#pragma pop_macro("__NVIDIA")

#endif // !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 350
#endif // __CLANG_CUDA_DEVICE_MEMSET_H__
