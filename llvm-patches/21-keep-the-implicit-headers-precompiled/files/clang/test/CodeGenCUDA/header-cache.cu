// The cache of precompiled headers never changes what a program means.
// RUN: rm -rf %t && split-file %s %t && cd %t
// DEFINE: %{cc} = env CLANG_CUDA_HEADER_CACHE=%t/cache %clang_cc1 \
// DEFINE:   -triple x86_64-linux-gnu -emit-llvm -o - -isystem system \
// DEFINE:   -include __clang_cuda_runtime_wrapper.h main.cu
// DEFINE: %{images} = ls cache | grep llvmcache- | count

// RUN: %{cc} | FileCheck %s -DN=1
// RUN: %{images} 1

// Macros and directories that the headers do not use share that image.
// RUN: %{cc} -DADD=10 -Iother | FileCheck %s -DN=11
// RUN: %{cc} -include other/add.h | FileCheck %s -DN=21
// RUN: %{cc} -dependency-file deps -MT main.o -sys-header-deps -MP
// RUN: grep '^main.o: main.cu' deps && grep 'base.h:' deps && not grep 'main.cu:' deps
// RUN: %{images} 1

// RUN: %{cc} -DCHOOSE | FileCheck %s -DN=2
// RUN: %{cc} -DCHOOSE -DONLY_IF_CHOSEN | FileCheck %s -DN=3
// RUN: %{cc} -DCHOOSE -UCHOOSE | FileCheck %s -DN=1
// RUN: %{cc} -std=c++20 | FileCheck %s -DN=4
// RUN: %{cc} -Ishadow | FileCheck %s -DN=5

// A diagnostic in the headers is given every time.
// RUN: %{cc} -DWARN 2>&1 | grep 'warning: from the headers'
// RUN: %{cc} -DWARN 2>&1 | grep 'warning: from the headers'

// A damaged image and an outdated one are built again.
// RUN: find cache -name 'llvmcache-*' -exec truncate -s 1000 {} +
// RUN: %{cc} | FileCheck %s -DN=1
// RUN: cp shadow/base.h system/base.h
// RUN: %{cc} | FileCheck %s -DN=5

// REQUIRES: system-linux
// CHECK: @value = global i32 [[N]],

//--- main.cu
#ifndef ADD
#define ADD 0
#endif
int value = Base + ADD;

//--- system/__clang_cuda_runtime_wrapper.h
#include <base.h>
#ifdef WARN
#warning from the headers
#endif

//--- system/base.h
#if __cplusplus >= 202002
constexpr int Base = 4;
#elif defined(CHOOSE)
#ifdef ONLY_IF_CHOSEN
constexpr int Base = 3;
#else
constexpr int Base = 2;
#endif
#else
constexpr int Base = 1;
#endif

//--- shadow/base.h
constexpr int Base = 5;

//--- other/add.h
#define ADD (Base * 20)
