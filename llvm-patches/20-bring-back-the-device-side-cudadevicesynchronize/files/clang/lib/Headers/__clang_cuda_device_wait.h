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

#endif // __CLANG_CUDA_DEVICE_WAIT_H__
