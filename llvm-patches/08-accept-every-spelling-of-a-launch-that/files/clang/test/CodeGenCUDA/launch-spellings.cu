// RUN: %clang_cc1 -triple x86_64-linux-gnu -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -fgpu-rdc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

#include "Inputs/cuda.h"

__global__ void k(int);

// CHECK-LABEL: define {{.*}} @_Z9spellingsi(
// CHECK-COUNT-4: call void @{{.*}}device_stub
__host__ __device__ void spellings(int n) {
  k << <1, n >> 1 >> > (1);
  k << <1, n > > > (2);
  k<<<1, n> >>(3);
  k<<<{1, 2}, {3, 4}>>>(4);
}

// CHECK: define {{.*}} @_Z4packIJiiEE{{.*}}u13__cuda_launch
// CHECK: call void @{{.*}}device_stub
template <class... Config>
__host__ __device__ auto pack(Config... c) -> decltype(k<<<c...>>>(5)) {
  k<<<c...>>>(5);
}
__host__ __device__ void use() { pack(1, 2); }

// A literal is still mangled as a call.
// CHECK: call {{.*}} @_Z7literalIiEDTplfp_clL_Zli2_wy
__host__ __device__ int operator""_w(unsigned long long);
template <class T> __host__ __device__ auto literal(T t) -> decltype(t + 1_w);
__host__ __device__ int useLiteral() { return literal(1); }
