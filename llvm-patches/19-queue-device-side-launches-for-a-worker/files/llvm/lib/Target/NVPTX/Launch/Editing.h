//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Changes to whole functions that the launch optimiser makes in several
/// places.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_EDITING_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_EDITING_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace llvm::nvptx_launch {

/// Simplifies a function that has just been changed.
void tidy(Function &F, FunctionAnalysisManager &FAM);

/// Inlines the callees that \p Wanted accepts, and theirs, until \p F is too
/// large. Returns whether there were any.
bool inlineCalls(Function &F, function_ref<bool(Function &)> Wanted);

/// Returns a private copy that may be optimised.
Function *copyFunction(Function &F);
void eraseFunction(Function &F, FunctionAnalysisManager &FAM);

/// Gives \p To the body of \p From, and erases that.
void moveBody(Function &From, Function &To, FunctionAnalysisManager &FAM);

/// Creates an internal function with the target and options of \p Model.
Function *createLike(Function &Model, FunctionType *Ty, const Twine &Name);
Function *createKernelLike(Function &Model, ArrayRef<Type *> Parameters,
                           const Twine &Name);

/// Returns a name that no other file of the program will have.
std::string getUniqueName(const Module &M, const Twine &Name);

AllocaInst *createVariable(Function &F, Type *Ty);

/// Replaces \p I by \p V, which is null if there is no result.
void replaceBy(Instruction &I, Value *V);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_EDITING_H
