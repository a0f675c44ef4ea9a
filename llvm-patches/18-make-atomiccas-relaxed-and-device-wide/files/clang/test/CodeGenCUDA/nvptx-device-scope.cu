// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -emit-llvm -o - %s | FileCheck %s

// CHECK: cmpxchg {{.*}} syncscope("device") monotonic monotonic
// CHECK: fence syncscope("device") release
// CHECK: fence release
__attribute__((device)) void scopes(int *p, int expected) {
  __scoped_atomic_compare_exchange_n(p, &expected, 1, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_SYSTEM);
}
