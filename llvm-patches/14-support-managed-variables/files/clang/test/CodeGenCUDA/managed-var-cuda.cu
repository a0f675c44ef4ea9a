// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=DEVICE
// RUN: echo image > %t
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fcuda-include-gpubinary %t -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=HOST
// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -emit-llvm-only %s -DCONST -verify

#include "Inputs/cuda.h"

#ifdef CONST
extern __attribute__((managed)) const int c = 4; // expected-error {{cannot be const}}
#endif

// DEVICE: @x = {{.*}}addrspace(1) externally_initialized global i32 7
// DEVICE: !{ptr addrspace(1) @x, !"managed", i32 1}
__attribute__((managed)) int x = 7;

// HOST: define {{.*}} @__cxx_global_var_init
// HOST: [[ADDRESS:%.*]] = call ptr @__cuda_managed_var()
// HOST: store ptr [[ADDRESS]], ptr @pointer
int *pointer = &x;

// HOST: call i8 @__cudaInitModule(
// HOST: call void @__cudaRegisterManagedVar(ptr %0, ptr @x,
