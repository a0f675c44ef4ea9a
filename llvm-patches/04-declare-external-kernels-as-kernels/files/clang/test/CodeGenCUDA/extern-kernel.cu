// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -fgpu-rdc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

#include "Inputs/cuda.h"

// CHECK: declare {{.*}}ptx_kernel void @_Z9elsewherei(
__global__ void elsewhere(int);

__device__ void *address() { return (void *)elsewhere; }
