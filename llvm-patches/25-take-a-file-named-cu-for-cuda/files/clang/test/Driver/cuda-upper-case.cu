// RUN: cp %s %t.CU
// RUN: %clang -ccc-print-phases -c --cuda-host-only %t.CU 2>&1 | FileCheck %s

// CHECK: input, "{{.*}}.CU", cuda
