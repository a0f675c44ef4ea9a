//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A grid is not complete until its children are, so a wait that nothing
/// visible follows can go. It may be another thread that follows it:
/// \code
///   if (threadIdx.x == 0) { child<<<g, b>>>(); wait(); return; }
///   __syncthreads(); // Released when thread 0 returns.
///   use();
/// \endcode
///
//===----------------------------------------------------------------------===//

#include "Waits.h"
#include "Editing.h"
#include "Graph.h"
#include "Operations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace llvm::nvptx_launch {

static bool synchronises(Instruction &I) {
  return is_contained({Operation::Barrier, Operation::WarpSync}, classify(I));
}

static bool isVisible(Instruction &I) {
  return I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I) &&
         !synchronises(I) &&
         !is_contained({Operation::Wait, Operation::Destroy,
                        Operation::TakeError, Operation::PeekError},
                       classify(I));
}

/// Whether a path from \p From comes to a \p Wanted instruction, and passes no
/// barrier on the way if \p StopsAtBarriers.
static bool reaches(Instruction &From, function_ref<bool(Instruction &)> Wanted,
                    bool StopsAtBarriers = false) {
  SetVector<Instruction *> Starts;
  Starts.insert(&From);
  for (size_t Index = 0; Index != Starts.size(); ++Index)
    for (Instruction *I = Starts[Index]; I; I = I->getNextNode()) {
      if (Wanted(*I))
        return true;
      if (StopsAtBarriers && synchronises(*I))
        break;
      if (I->isTerminator())
        for (BasicBlock *Next : successors(I))
          Starts.insert(&Next->front());
    }
  return false;
}

/// Whether \p Branch depends on anything but the arguments and the block.
static bool variesByThread(Instruction &Branch) {
  constexpr unsigned ThreadIndexWords = 3;
  SetVector<Instruction *> Inputs;
  Inputs.insert(&Branch);
  for (size_t Index = 0; Index != Inputs.size(); ++Index) {
    Instruction &I = *Inputs[Index];
    if (classify(I) == Operation::Index) {
      if (getIndexWord(cast<CallBase>(I)) < ThreadIndexWords)
        return true;
    } else if (I.mayReadFromMemory() ||
               (isa<CallBase>(I) && !isa<MinMaxIntrinsic>(I))) {
      return true;
    }
    for (Value *Operand : I.operands())
      if (auto *Input = dyn_cast<Instruction>(Operand))
        Inputs.insert(Input);
  }
  return false;
}

/// Whether some threads can come to \p Wait while others are held up for them.
static bool holdsUpOthers(Instruction &Wait) {
  auto IsWait = [&](Instruction &I) { return &I == &Wait; };
  auto IsHeld = [](Instruction &I) {
    return synchronises(I) && reaches(I, isVisible);
  };
  for (BasicBlock &BB : *Wait.getFunction())
    for (BasicBlock *Ours : successors(&BB))
      for (BasicBlock *Theirs : successors(&BB))
        if (Ours != Theirs && variesByThread(*BB.getTerminator()) &&
            reaches(Ours->front(), IsWait, /*StopsAtBarriers=*/true) &&
            reaches(Theirs->front(), IsHeld))
          return true;
  return false;
}

void dropTrailingWaits(Function &F, FunctionAnalysisManager &FAM) {
  for (CallBase *Wait : findOperations(F, Operation::Wait))
    Wait->replaceAllUsesWith(Constant::getNullValue(Wait->getType()));
  tidy(F, FAM);
  for (CallBase *Wait : findOperations(F, Operation::Wait))
    if (!reaches(*Wait, isVisible) && !holdsUpOthers(*Wait))
      Wait->eraseFromParent();
}

void poisonWaits(Module &M) {
  Function *Wait = M.getFunction(WaitName);
  if (!Wait)
    return;
  // For debugging, nvlink keeps even the functions that nothing calls.
  if (!M.debug_compile_units().empty()) {
    SetVector<Function *> Callers;
    Callers.insert(Wait);
    addCallers(Callers);
    for (Function *F : drop_begin(Callers))
      if (F->getCallingConv() != CallingConv::PTX_Kernel)
        F->setLinkage(GlobalValue::InternalLinkage);
  }
  Wait->removeFnAttr("dontcall-error");
  Wait->setName("cudaDeviceSynchronize_needs_its_kernel_in_the_same_file_or_"
                "foffload_lto");
}

} // namespace llvm::nvptx_launch
