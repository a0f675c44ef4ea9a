// RUN: echo image > %t
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fgpu-rdc -fcuda-include-gpubinary %t \
// RUN:   -emit-llvm %s -o - | FileCheck %s

#include "Inputs/cuda.h"

// CHECK: @_Z4herev = alias {{.*}} @_Z19__device_stub__herev
__global__ void here() {}

// CHECK: call void @_Z9elsewherev()
__global__ void elsewhere();
void launch() { elsewhere<<<1, 1>>>(); }
