// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda -target-cpu sm_90 \
// RUN:   -fcuda-is-device -emit-llvm %s -o - | FileCheck %s

#include "Inputs/cuda.h"

// CHECK: define {{.*}} @_Z3rowv() #[[ROW:[0-9]+]]
__global__ __attribute__((cluster_dims(2))) void row() {}

// CHECK: define {{.*}} @_Z3boxILi4EEvv() #[[BOX:[0-9]+]]
template <int N> __global__ __attribute__((cluster_dims(1, 2, N))) void box() {}
template __global__ void box<4>();

// CHECK: attributes #[[ROW]] = {{.*}} "nvvm.cluster_dim"="2,1,1"
// CHECK: attributes #[[BOX]] = {{.*}} "nvvm.cluster_dim"="1,2,4"
