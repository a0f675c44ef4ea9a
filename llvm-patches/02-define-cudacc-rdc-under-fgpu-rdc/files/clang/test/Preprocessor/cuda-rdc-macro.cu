// RUN: %clang_cc1 -E -dM -fgpu-rdc %s | FileCheck %s
// RUN: %clang_cc1 -E -dM -fgpu-rdc -fcuda-is-device -triple nvptx64 %s \
// RUN:   | FileCheck %s
// RUN: %clang_cc1 -E -dM %s | FileCheck %s --check-prefix=ABSENT
// RUN: %clang_cc1 -E -dM -fgpu-rdc -x hip %s | FileCheck %s --check-prefix=ABSENT

// CHECK: #define __CUDACC_RDC__ 1
// ABSENT-NOT: __CUDACC_RDC__
