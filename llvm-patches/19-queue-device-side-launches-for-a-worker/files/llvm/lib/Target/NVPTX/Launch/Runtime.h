//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device runtime, which is linked from bitcode. Its hooks are in
/// clang/runtime/cuda-launch/Runtime.cu.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_RUNTIME_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_RUNTIME_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

namespace llvm::nvptx_launch {

/// Starts the name of each function that inlineHooks() inlines.
constexpr StringLiteral HookPrefix = "__nv_launch_";

Error linkRuntime(Module &M, StringRef Path);

/// Holds the functions that a root calls to 32 registers.
void keepRegisterLimit(Module &M, bool IsApart);

/// Calls the hook whose name is HookPrefix and \p Name.
CallInst *callHook(IRBuilder<> &B, StringRef Name, ArrayRef<Value *> Args);

void inlineHooks(Function &F, FunctionAnalysisManager &FAM);

/// The shared memory that a worker gives to the block that it runs.
GlobalVariable *getSharedArena(Module &M);

/// Gives a kernel's KernelDescriptor.
using DescriptorLookup = function_ref<Constant *(Function &)>;

/// Replaces the markers in \p F. A root grid has \p RootArguments to add to
/// those of \p LaunchHook.
void lowerMarkers(Function &F, DescriptorLookup Descriptor,
                  StringRef LaunchHook, ArrayRef<Value *> RootArguments = {});

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_RUNTIME_H
