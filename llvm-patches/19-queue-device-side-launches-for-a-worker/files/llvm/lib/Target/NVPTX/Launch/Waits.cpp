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
#include "Operations.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"

namespace llvm::nvptx_launch {

static bool isBarrier(Instruction &I) {
  return classify(I) == Operation::Barrier;
}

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

using Test = function_ref<bool(Instruction &)>;

/// Whether a path from \p From comes to a \p Wanted instruction before any that
/// \p Stops it.
static bool reaches(Instruction &From, Test Wanted, Test Stops = nullptr) {
  SetVector<Instruction *> Starts;
  Starts.insert(&From);
  for (size_t Index = 0; Index != Starts.size(); ++Index)
    for (Instruction *I = Starts[Index]; I; I = I->getNextNode()) {
      if (Wanted(*I))
        return true;
      if (Stops && Stops(*I))
        break;
      if (I->isTerminator())
        for (BasicBlock *Next : successors(I))
          Starts.insert(&Next->front());
    }
  return false;
}

namespace {
struct ControlFlow {
  explicit ControlFlow(Function &F) : DT(F), PDT(F) { Cycles.compute(F); }

  /// Returns the blocks whose branches decide which value a thread has of \p
  /// Phi.
  SmallVector<BasicBlock *> getChoosers(PHINode &Phi) const;

  /// Returns where the paths from \p Fork meet again, if they do.
  Instruction *getJoin(BasicBlock &Fork) const {
    BasicBlock *Join = PDT[&Fork]->getIDom()->getBlock();
    return Join ? &Join->front() : nullptr;
  }

  DominatorTree DT;
  PostDominatorTree PDT;
  CycleInfo Cycles;
};
} // namespace

SmallVector<BasicBlock *> ControlFlow::getChoosers(PHINode &Phi) const {
  BasicBlock *Merge = Phi.getParent();
  const Cycle *Loop = Cycles.getCycle(Merge);
  if (Loop && Loop->isReducible() && Loop->getHeader() == Merge &&
      Phi.getNumIncomingValues() == 2) {
    SmallVector<BasicBlock *> Exiting;
    Loop->getExitingBlocks(Exiting);
    return Exiting;
  }
  BasicBlock *Fork = DT[Merge]->getIDom()->getBlock();
  SetVector<BasicBlock *, SmallVector<BasicBlock *>> Between(llvm::from_range,
                                                             Phi.blocks());
  for (size_t Index = 0; Index != Between.size(); ++Index)
    if (Between[Index] != Fork)
      Between.insert_range(predecessors(Between[Index]));
  return Between.takeVector();
}

/// Whether \p Branch depends on anything but the arguments and the block.
static bool variesByThread(Instruction &Branch, const ControlFlow &Flow) {
  SetVector<Instruction *> Inputs;
  Inputs.insert(&Branch);
  for (size_t Index = 0; Index != Inputs.size(); ++Index) {
    Instruction &I = *Inputs[Index];
    if (auto *Phi = dyn_cast<PHINode>(&I))
      for (BasicBlock *Chooser : Flow.getChoosers(*Phi))
        Inputs.insert(Chooser->getTerminator());
    else if (!keepsUniformity(I))
      return true;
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
  ControlFlow Flow(*Wait.getFunction());
  for (BasicBlock &BB : *Wait.getFunction())
    for (BasicBlock *Ours : successors(&BB))
      for (BasicBlock *Theirs : successors(&BB)) {
        // Whether it is a barrier or the join, and they can come to no other
        // barrier first.
        auto IsMeeting = [&](Instruction &I) {
          auto IsOurs = [&](Instruction &J) { return &J == &I; };
          auto IsOther = [&](Instruction &J) {
            return &J != &I && isBarrier(J);
          };
          return (isBarrier(I) || &I == Flow.getJoin(BB)) &&
                 !reaches(Theirs->front(), IsOther, IsOurs);
        };
        if (Ours != Theirs && variesByThread(*BB.getTerminator(), Flow) &&
            reaches(Ours->front(), IsWait, IsMeeting) &&
            reaches(Theirs->front(), IsHeld))
          return true;
      }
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

} // namespace llvm::nvptx_launch
