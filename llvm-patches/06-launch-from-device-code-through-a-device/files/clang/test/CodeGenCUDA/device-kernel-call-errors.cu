// DEFINE: %{cc1} = %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -emit-llvm-only %s
// RUN: %{cc1} -target-cpu sm_30 -fgpu-rdc -verify=old
// RUN: %{cc1} -target-cpu sm_35 -verify=nordc
// RUN: %{cc1} -target-cpu sm_35 -fgpu-rdc -verify=plain

#include "Inputs/cuda.h"

__global__ void child() {}

inline __device__ void neverEmitted() { child<<<1, 1>>>(); }

__global__ void parent() {
  child<<<1, 1, 0, (cudaStream_t)3>>>();
  // old-error@-1 {{requires sm_35 or later, but the target is sm_30}}
  // nordc-error@-2 {{requires -fgpu-rdc}}
  // plain-error@-3 {{'cudaLaunchDevice' refuses the tail-launch}}
}
