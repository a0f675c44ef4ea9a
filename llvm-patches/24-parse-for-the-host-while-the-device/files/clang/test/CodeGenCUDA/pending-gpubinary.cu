// The host job may start before its fatbinary is written. A marker says how
// that ended.
// RUN: echo "GPU binary" > %t.fatbin
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -emit-llvm -o - %s \
// DEFINE:   -fcuda-include-gpubinary %t.fatbin
// RUN: echo > %t.fatbin.pending
// RUN: %{cc} | FileCheck %s
// RUN: rm %t.fatbin.pending && touch %t.fatbin.pending
// RUN: not %{cc} 2>&1 | FileCheck %s --check-prefix=FAILED

#include "Inputs/cuda.h"

// CHECK: c"GPU binary
// FAILED: the device compilation failed
__global__ void kernel() {}
