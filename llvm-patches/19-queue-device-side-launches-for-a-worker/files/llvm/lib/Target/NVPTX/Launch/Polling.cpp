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
#include "Loops.h"
#include "Operations.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Regex.h"

namespace llvm::nvptx_launch {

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
    return !Load->isSimple() && !isBlockPrivate(Load->getPointerOperand());
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return !I.use_empty() && !isBlockPrivate(I.getOperand(0));
  return I.isVolatile() ? isa<CallBase>(I)
                        : !I.use_empty() && isSpelt(I, Fresh);
}

/// Whether \p I is an update by a constant zero, which only reads.
static bool updatesByZero(const Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update &&
         Update->getValOperand() == Constant::getNullValue(I.getType());
}

/// Whether \p I retries with what it found, moves on to another place, or
/// takes the next item from a counter.
static bool makesProgress(Instruction &I, const Cycle &Loop,
                          ArrayRef<Instruction *> Body) {
  if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return false;
  auto Varies = [&](Value *V) {
    return variesWith(V, Loop,
                      [&](PHINode &Phi) { return !mayStall(Phi, I, Loop); });
  };
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update)
    return Varies(I.getOperand(0)) || Varies(I.getOperand(1));

  if (updatesByZero(I))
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

/// Whether \p Exit compares a plain counter with a bound, which may change.
static bool isCounted(Instruction *Exit, const Cycle &Loop) {
  using namespace PatternMatch;
  return any_of(Loop.getHeader()->phis(), [&](PHINode &Counter) {
    BinaryOperator *Next;
    Value *Start, *Step;
    if (!matchSimpleRecurrence(&Counter, Next, Start, Step) ||
        Next->getOpcode() != Instruction::Add ||
        sliceHas(Step, Loop, [](Instruction *I) {
          return isa<PHINode>(I) || I->mayReadOrWriteMemory();
        }))
      return false;
    auto Count =
        m_ZExtOrSExtOrSelf(m_CombineOr(m_Specific(&Counter), m_Specific(Next)));
    return match(Exit->getOperand(0), m_c_ICmp(Count, m_Value()));
  });
}

/// Whether the loop is not merely counted, watches a fixed word, and may pass
/// on what it sees to a load in \p Slice.
static bool relaysThroughMemory(const InstructionSet &Slice, const Cycle &Loop,
                                ArrayRef<Instruction *> Body) {
  auto OnlyReads = [](const Instruction &I) {
    return readsFreshly(I) && (isa<LoadInst>(I) || updatesByZero(I));
  };
  auto Watches = [&](Instruction *I) {
    return doesOrCalls(*I, OnlyReads) &&
           !variesWith(I, Loop, [](PHINode &) { return true; });
  };
  SmallPtrSet<const Value *, 4> Tested;
  for (Instruction *I : Slice)
    if (isa<LoadInst>(I))
      Tested.insert(getUnderlyingObject(I->getOperand(0)));
  auto Relays = [&](Instruction *I) {
    if (isa<CallBase>(I))
      return Watches(I);
    std::optional<MemoryLocation> Place = MemoryLocation::getOrNone(I);
    if (!Place || OnlyReads(*I) || isa<LoadInst>(I))
      return false;
    const Value *Written = getUnderlyingObject(Place->Ptr);
    bool IsApart =
        isIdentifiedObject(Written) && all_of(Tested, isIdentifiedObject);
    return Tested.contains(Written) || (!IsApart && sliceHas(I, Loop, Watches));
  };
  return !Tested.empty() && any_of(Body, Watches) && any_of(Body, Relays) &&
         !all_of(getExits(Loop),
                 [&](Instruction *Exit) { return isCounted(Exit, Loop); });
}

static bool mayPoll(const Cycle &Loop) {
  SmallVector<Instruction *> Body;
  for (BasicBlock *BB : Loop.blocks())
    append_range(Body, make_pointer_range(*BB));
  InstructionSet Slice = getExits(Loop);

  // A loop that only a launch's status ends is waiting for room in the queue.
  auto IsStatus = [](Instruction *I) {
    return is_contained({Operation::TakeError, Operation::PeekError,
                         Operation::Launch, Operation::GetBuffer},
                        classify(*I));
  };
  if (all_of(Slice,
             [&](Value *Exit) { return sliceHas(Exit, Loop, IsStatus); }))
    return true;

  addDeciders(Slice, Loop);
  addOperands(Slice, Loop);
  if (relaysThroughMemory(Slice, Loop, Body))
    return true;

  // Through a merge or private memory, any branch or write may have a say.
  if (any_of(Slice, [&](Instruction *I) {
        if (auto *Load = dyn_cast<LoadInst>(I))
          return isBlockPrivate(Load->getPointerOperand());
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
           (HasFence && Load && !isBlockPrivate(Load->getPointerOperand()));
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
