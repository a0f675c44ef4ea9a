// REQUIRES: nvptx-registered-target
// DEFINE: %{cuda} = %clang --target=x86_64-linux-gnu -nogpuinc -nogpulib --offload-arch=sm_70 \
// DEFINE:   --cuda-feature=+ptx63 --cuda-device-only -fgpu-rdc -fverify-intermediate-code -S -emit-llvm -o - %s

// RUN: %{cuda} -O2 | FileCheck %s --check-prefixes=CHECK,QUEUED
// RUN: %{cuda} -O2 -fno-cuda-optimize-launches | FileCheck %s --check-prefixes=CHECK,REAL
// RUN: %{cuda} -O2 | llc -mcpu=sm_70 -mattr=+ptx63 | not grep callprototype
// RUN: %{cuda} -O1 | FileCheck %s --check-prefixes=CHECK,REAL

#define __device__ __attribute__((device))
#define KERNEL extern "C" __attribute__((global)) void

struct dim3 {
  unsigned x, y, z;
};
extern "C" {
__device__ void *__cudaCDP2GetParameterBufferV2(void *, dim3, dim3, unsigned);
__device__ int __cudaCDP2LaunchDeviceV2(void *, void *);
__device__ int __nv_launch_wait();
}

KERNEL child(int *p) { p[__nvvm_read_ptx_sreg_tid_x()] = 1; }

static __device__ void launch(int *p) {
  void *buffer = __cudaCDP2GetParameterBufferV2((void *)child, {1, 1, 1}, {32, 1, 1}, 0);
  *(int **)buffer = p;
  __cudaCDP2LaunchDeviceV2(buffer, nullptr);
}

// CHECK-LABEL: define{{.*}} @parent(
// QUEUED: findOrOpenRoot
// REAL: call{{.*}} @__cudaCDP2GetParameterBufferV2({{.*}}@child
KERNEL parent(int *p) { launch(p); }

// CHECK-LABEL: define{{.*}} @polls(
// CHECK: call{{.*}} @__cudaCDP2GetParameterBufferV2({{.*}}@other
KERNEL other();
KERNEL polls(volatile int *p) {
  __cudaCDP2LaunchDeviceV2(__cudaCDP2GetParameterBufferV2((void *)other, {1, 1, 1}, {1, 1, 1}, 0),
                           nullptr);
  while (!*p) {
  }
}

// CHECK-LABEL: define{{.*}} @waits_last(
// CHECK-NOT: startAlone
// CHECK-NOT: __nv_launch_wait
// CHECK: ret void
KERNEL waits_last(int *p) {
  launch(p);
  __nv_launch_wait();
}

// CHECK-LABEL: define{{.*}} @waits_after_reducing(
// CHECK-NOT: startAlone
// CHECK: ret void
KERNEL waits_after_reducing(int *p) {
  int thread = __nvvm_read_ptx_sreg_tid_x();
  for (int stride = __nvvm_read_ptx_sreg_ntid_x() / 2; stride; stride /= 2) {
    if (thread < stride)
      p[thread] += p[thread + stride];
    __syncthreads();
  }
  if (thread == 0) {
    launch(p);
    __nv_launch_wait();
  }
  __syncthreads();
}

// CHECK-LABEL: define{{.*}} @waits_after_either_barrier(
// CHECK-NOT: startAlone
// CHECK: ret void
KERNEL waits_after_either_barrier(int *p, int n) {
  int thread = __nvvm_read_ptx_sreg_tid_x();
  if (thread >= n)
    p[thread] = 0;
  for (int stride = __nvvm_read_ptx_sreg_ntid_x() / 2; stride; stride /= 2) {
    __syncthreads();
    if (thread < stride)
      p[thread] += p[thread + stride];
  }
  __syncthreads();
  if (thread == 0) {
    launch(p);
    __nv_launch_wait();
  }
}

// CHECK-LABEL: define{{.*}} @waits_after_its_warp(
// CHECK: startAlone
KERNEL waits_after_its_warp(int *p) {
  if (__nvvm_read_ptx_sreg_tid_x() < 32) {
    launch(p);
    __nvvm_bar_warp_sync(~0u);
    __nv_launch_wait();
    return;
  }
  __syncthreads();
  p[1] = *p;
}

// CHECK-LABEL: define{{.*}} @waits_if_it_launched(
// CHECK: startAlone
KERNEL waits_if_it_launched(int *p, int n) {
  int pending = 0;
  if (__nvvm_read_ptx_sreg_tid_x() == 0) {
    launch(p);
    pending = n;
  }
  __syncthreads();
  if (pending) {
    __nv_launch_wait();
    return;
  }
  __syncthreads();
  p[1] = *p;
}

// CHECK-LABEL: define{{.*}} @waits_after_its_own_barrier(
// CHECK: startAlone
KERNEL waits_after_its_own_barrier(int *p) {
  if (__nvvm_read_ptx_sreg_tid_x() < 32) {
    launch(p);
    __syncthreads();
    __nv_launch_wait();
    return;
  }
  p[2] = 0;
  __syncthreads();
  __syncthreads();
  p[1] = *p;
}

// CHECK-LABEL: define{{.*}} @waits_a_barrier_behind(
// CHECK: startAlone
KERNEL waits_a_barrier_behind(int *p, int n) {
  if (__nvvm_read_ptx_sreg_tid_x() >= 32) {
    __syncthreads();
    __syncthreads();
    p[1] = *p;
    if (n)
      return;
  } else {
    launch(p);
  }
  __syncthreads();
  __nv_launch_wait();
}

// CHECK-LABEL: define{{.*}} @waits(
// CHECK: startAlone
KERNEL waits(int *p) {
  launch(p);
  __nv_launch_wait();
  ++*p;
}

// QUEUED: define internal ptx_kernel void @__nv_worker_parent
// CHECK: define internal ptx_kernel void @__nv_worker_waits_{{[0-9A-F]+}}(
