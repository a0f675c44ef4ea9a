//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A queued child does not start before its parent's block ends, and queued
/// siblings need not overlap, so code that polls for them would never finish.
///
/// A loop may poll if whether it ends depends on a read that can see another
/// grid's write: a volatile or atomic one, or any beside a fence. The usual
/// lock-free loops are let through, since they need no one else to make
/// progress.
///
//===----------------------------------------------------------------------===//

#include "Polling.h"
#include "Operations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Regex.h"

namespace llvm::nvptx_launch {

using InstructionSet = SmallSetVector<Instruction *, 16>;

/// Whether no other block can write what \p Pointer points to.
static bool isPrivate(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return all_of(Objects, [](const Value *Object) {
    return isa<AllocaInst>(Object) || isSharedVariable(Object);
  });
}

/// Whether \p I is an intrinsic or assembly whose text matches \p Pattern.
static bool isSpelt(const Instruction &I, const Regex &Pattern) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Pattern.match(Asm->getAsmString());
  return Call->getIntrinsicID() &&
         Pattern.match(Call->getCalledOperand()->getName());
}

/// Whether \p Test holds for \p I, or for something in a function that it
/// calls.
static bool doesOrCalls(const Instruction &I,
                        function_ref<bool(const Instruction &)> Test) {
  SetVector<Function *> Callees;
  auto Visit = [&](const Instruction &Next) {
    if (Function *Callee = getDefinedCallee(Next))
      Callees.insert(Callee);
    return Test(Next);
  };
  bool Found = Visit(I);
  for (size_t Index = 0; !Found && Index != Callees.size(); ++Index)
    Found = any_of(instructions(*Callees[Index]), Visit);
  return Found;
}

static bool isFence(const Instruction &I) {
  static const Regex Fence("membar|fence|nanosleep");
  return isa<FenceInst>(I) || isSpelt(I, Fence);
}

static bool readsFreshly(const Instruction &I) {
  static const Regex Fresh(
      "atom(ic)?\\.|ld(\\.[a-z]+)*\\.(volatile|relaxed|acquire|mmio|cv|cg)");
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return !Load->isSimple() && !isPrivate(Load->getPointerOperand());
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return !I.use_empty() && !isPrivate(I.getOperand(0));
  return I.isVolatile() ? isa<CallBase>(I)
                        : !I.use_empty() && isSpelt(I, Fresh);
}

/// Adds to \p Slice what it is computed from in \p Loop, through operands.
static void addOperands(InstructionSet &Slice, const Cycle &Loop) {
  for (size_t Index = 0; Index != Slice.size(); ++Index)
    for (Value *Operand : Slice[Index]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand))
        if (Loop.contains(I->getParent()))
          Slice.insert(I);
}

static bool sliceHas(Value *V, const Cycle &Loop,
                     function_ref<bool(Instruction *)> Test) {
  InstructionSet Slice;
  if (auto *I = dyn_cast<Instruction>(V); I && Loop.contains(I->getParent()))
    Slice.insert(I);
  addOperands(Slice, Loop);
  return any_of(Slice, Test);
}

/// Whether \p I retries with what it found, moves on to another place, or
/// takes the next item from a counter.
static bool makesProgress(Instruction &I, const Cycle &Loop,
                          ArrayRef<Instruction *> Body) {
  if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return false;
  auto Varies = [&](Value *V) {
    return sliceHas(V, Loop, [&](Instruction *Source) {
      return isa<PHINode>(Source) && Loop.isEntry(Source->getParent());
    });
  };
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update)
    return Varies(I.getOperand(0)) || Varies(I.getOperand(1));

  // An update by a constant zero is only a read.
  auto *Step = dyn_cast<Constant>(Update->getValOperand());
  if (Step && Step->isNullValue())
    return false;
  bool IsUndone = any_of(Body, [&](Instruction *Other) {
    return Other != &I && isa<AtomicRMWInst>(Other) &&
           Other->getOperand(0) == I.getOperand(0) && !Other->isIdenticalTo(&I);
  });
  bool Counts = is_contained(
      {AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::UIncWrap},
      Update->getOperation());
  return !IsUndone && (Counts || Varies(I.getOperand(0)));
}

static bool mayPoll(const Cycle &Loop) {
  SmallVector<Instruction *> Body;
  for (BasicBlock *BB : Loop.blocks())
    append_range(Body, make_pointer_range(*BB));
  SmallVector<BasicBlock *> Exiting;
  Loop.getExitingBlocks(Exiting);
  InstructionSet Slice;
  for (BasicBlock *BB : Exiting)
    Slice.insert(BB->getTerminator());

  // A loop that only a launch's status ends is waiting for room in the queue.
  auto IsStatus = [](Instruction *I) {
    return is_contained({Operation::TakeError, Operation::PeekError,
                         Operation::Launch, Operation::GetBuffer},
                        classify(*I));
  };
  if (all_of(Slice,
             [&](Value *Exit) { return sliceHas(Exit, Loop, IsStatus); }))
    return true;

  // Through a merge or private memory, any branch or write may have a say.
  addOperands(Slice, Loop);
  if (any_of(Slice, [&](Instruction *I) {
        if (auto *Load = dyn_cast<LoadInst>(I))
          return isPrivate(Load->getPointerOperand());
        auto *Phi = dyn_cast<PHINode>(I);
        return Phi && !Phi->hasConstantValue() &&
               count_if(Phi->blocks(),
                        [&](BasicBlock *BB) { return Loop.contains(BB); }) > 1;
      })) {
    for (Instruction *I : Body)
      if (I->isTerminator() || I->mayWriteToMemory())
        Slice.insert(I);
    addOperands(Slice, Loop);
  }

  bool HasFence =
      any_of(Body, [](Instruction *I) { return doesOrCalls(*I, isFence); });
  auto SeesOthers = [&](const Instruction &I) {
    auto *Load = dyn_cast<LoadInst>(&I);
    return readsFreshly(I) ||
           (HasFence && Load && !isPrivate(Load->getPointerOperand()));
  };
  return any_of(Slice, [&](Instruction *I) {
    return doesOrCalls(*I, SeesOthers) && !makesProgress(*I, Loop, Body);
  });
}

bool mayPoll(Function &F) {
  CycleInfo Cycles;
  Cycles.compute(F);
  SmallVector<const Cycle *> Loops(Cycles.toplevel_cycles());
  while (!Loops.empty()) {
    const Cycle *Loop = Loops.pop_back_val();
    if (mayPoll(*Loop))
      return true;
    append_range(Loops, Loop->children());
  }
  return false;
}

} // namespace llvm::nvptx_launch
