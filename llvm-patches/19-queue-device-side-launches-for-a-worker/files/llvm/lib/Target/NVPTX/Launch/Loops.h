//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the values and the exits of a loop depend on.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_LOOPS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_LOOPS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Instructions.h"

namespace llvm::nvptx_launch {

using InstructionSet = SmallSetVector<Instruction *, 16>;

/// Adds to \p Slice what it is computed from in \p Loop, through operands other
/// than \p Skipped.
void addOperands(InstructionSet &Slice, const Cycle &Loop,
                 ArrayRef<Value *> Skipped = {});

bool sliceHas(Value *V, const Cycle &Loop,
              function_ref<bool(Instruction *)> Test);

/// Whether \p V changes from one iteration to the next with a variable that
/// passes \p Test.
bool variesWith(Value *V, const Cycle &Loop,
                function_ref<bool(PHINode &)> Test);

InstructionSet getExits(const Cycle &Loop);

/// Whether \p Loop may make \p Attempt, and go round again with \p Variable as
/// it was.
bool mayStall(PHINode &Variable, Instruction &Attempt, const Cycle &Loop);

/// Adds to \p Branches those that decide whether an iteration comes to one of
/// them.
void addDeciders(InstructionSet &Branches, const Cycle &Loop);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_LOOPS_H
