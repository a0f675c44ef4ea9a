// RUN: echo image > %t
// DEFINE: %{cc1} = %clang_cc1 -triple x86_64-linux-gnu -fgpu-rdc --offload-new-driver -emit-llvm %s -o -
// RUN: %{cc1} -fcuda-include-gpubinary %t | FileCheck %s --check-prefixes=CHECK,FATBIN
// RUN: %{cc1} -fembed-offload-object=%t | FileCheck %s

#include "Inputs/cuda.h"

// FATBIN: c"image{{.*}}", section "__nv_relfatbin"
// CHECK: @llvm.global_ctors = {{.*}} { i32 101, ptr @__cuda_module_ctor,
// CHECK: @__fatbinwrap[[ID:__nv_[0-9a-z_]+]] = alias
// CHECK: call void @__cudaRegisterLinkedBinary[[ID]](ptr @__cuda_register_globals,
__global__ void kernel() {}
