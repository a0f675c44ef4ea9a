// REQUIRES: nvptx-registered-target
// RUN: %clang --target=x86_64-linux-gnu -nogpuinc -nogpulib --offload-arch=sm_70 -O2 \
// RUN:   --cuda-feature=+ptx63 --cuda-device-only -fgpu-rdc -S -emit-llvm -o - %s | FileCheck %s

#define __device__ __attribute__((device))
struct dim3 {
  unsigned x, y, z;
};
extern "C" {
__device__ void *__cudaCDP2GetParameterBufferV2(void *, dim3, dim3, unsigned);
__device__ int __cudaCDP2LaunchDeviceV2(void *, void *);
}
__attribute__((global)) void child() {}

// A root that calls this passes its habits to the runtime as an argument.
__device__ __attribute__((noinline)) void demand(volatile int *p) { *p = 0; }

#define ROOT(name, head)                                                                           \
  extern "C" __attribute__((global)) void name(int *p, int n) {                                    \
    int tid = __nvvm_read_ptx_sreg_tid_x(), block = __nvvm_read_ptx_sreg_ctaid_x();                \
    int index = block * __nvvm_read_ptx_sreg_ntid_x() + tid;                                       \
    demand(p);                                                                                     \
    head __cudaCDP2LaunchDeviceV2(                                                                 \
        __cudaCDP2GetParameterBufferV2((void *)child, {1, 1, 1}, {1, 1, 1}, 0), nullptr);          \
  }

// One site of a leaf is 19. One thread adds 4, and one block 8.
// CHECK-LABEL: @any(
// CHECK: from_root_apart({{.*}} 19, ptr
ROOT(any, if (p[tid] == 0))
// CHECK-LABEL: @either(
// CHECK: from_root_apart({{.*}} 19, ptr
ROOT(either, if (tid == 0 || n))
// CHECK-LABEL: @per_block(
// CHECK: from_root_apart({{.*}} 23, ptr
ROOT(per_block, if (tid == 0 && n))
// CHECK-LABEL: @diagonal(
// CHECK: from_root_apart({{.*}} 23, ptr
ROOT(diagonal, if (tid == block))
// CHECK-LABEL: @one_block(
// CHECK: from_root_apart({{.*}} 27, ptr
ROOT(one_block, if (block == n))
// CHECK-LABEL: @both(
// CHECK: from_root_apart({{.*}} 31, ptr
ROOT(both, if (tid == 0 && block == 0))
// CHECK-LABEL: @first(
// CHECK: from_root_apart({{.*}} 31, ptr
ROOT(first, if (index == 0))
// CHECK-LABEL: @last(
// CHECK: from_root_apart({{.*}} 31, ptr
ROOT(last, if (index == n - 1))
// CHECK-LABEL: @loop(
// CHECK: from_root_apart({{.*}} 0, ptr
ROOT(loop, if (index == 0) for (int i = 0; i < n; ++i))

// Each term is used twice, so a walk of all of them would not end.
// CHECK-LABEL: @deep(
// CHECK: from_root_apart({{.*}} 19, ptr
static __device__ unsigned fibonacci(unsigned a, unsigned b) {
#pragma unroll
  for (int i = 0; i < 80; ++i)
    b += a, a = b - a;
  return b;
}
ROOT(deep, if (fibonacci(n, 1) == 7))
