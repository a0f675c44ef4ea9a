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
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Regex.h"

namespace llvm::nvptx_launch {

using InstructionSet = SmallSetVector<Instruction *, 16>;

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

/// Whether \p V changes from one iteration to the next with a variable that
/// passes \p Test.
static bool variesWith(Value *V, const Cycle &Loop,
                       function_ref<bool(PHINode &)> Test) {
  return sliceHas(V, Loop, [&](Instruction *Source) {
    auto *Phi = dyn_cast<PHINode>(Source);
    return Phi && Loop.isEntry(Phi->getParent()) && Test(*Phi);
  });
}

/// Whether an exit tests \p Variable other than through memory.
static bool isTested(PHINode &Variable, const Cycle &Loop) {
  InstructionSet Users;
  Users.insert(&Variable);
  for (size_t Index = 0; Index != Users.size(); ++Index)
    for (User *U : Users[Index]->users())
      if (auto *I = cast<Instruction>(U);
          Loop.contains(I->getParent()) && !I->mayReadOrWriteMemory())
        Users.insert(I);
  return any_of(Users, [&](Instruction *I) {
    return I->isTerminator() && !all_of(successors(I), [&](BasicBlock *BB) {
             return Loop.contains(BB);
           });
  });
}

/// Whether the loop runs until \p Variable has counted far enough, and an
/// iteration may not count.
static bool countsSuccesses(PHINode &Variable, const Cycle &Loop) {
  auto IsChoice = [&](Instruction *I) {
    return I && Loop.contains(I->getParent()) &&
           (isa<SelectInst>(I) ||
            (isa<PHINode>(I) && !Loop.isEntry(I->getParent())));
  };
  auto MayBeZero = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (isa<CastInst>(V))
      return I->getOperand(0)->getType()->isIntegerTy(1);
    return IsChoice(I) && is_contained(I->operand_values(),
                                       Constant::getNullValue(I->getType()));
  };
  bool MayStay = false;
  SetVector<Value *> Next(llvm::from_range, Variable.operand_values());
  for (size_t Index = 0; Index != Next.size(); ++Index) {
    auto *I = dyn_cast<Instruction>(Next[Index]);
    if (!I || !Loop.contains(I->getParent()))
      continue;
    // It takes what was found there, and so is no count.
    if (I->mayReadFromMemory() || isa<ExtractValueInst>(I))
      return false;
    if (auto *Select = dyn_cast<SelectInst>(I))
      Next.insert_range(drop_begin(Select->operand_values()));
    else if (IsChoice(I))
      Next.insert_range(I->operand_values());
    else
      MayStay |=
          I == &Variable || (is_contained(I->operand_values(), &Variable) &&
                             any_of(I->operand_values(), MayBeZero));
  }
  return MayStay && isTested(Variable, Loop);
}

/// Whether \p I retries with what it found, moves on to another place, or
/// takes the next item from a counter.
static bool makesProgress(Instruction &I, const Cycle &Loop,
                          ArrayRef<Instruction *> Body) {
  if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return false;
  auto Varies = [&](Value *V) {
    return variesWith(
        V, Loop, [&](PHINode &Phi) { return !countsSuccesses(Phi, Loop); });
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

/// Returns the blocks of an iteration that lead to one of \p Goals, but not by
/// \p Avoided.
static SetVector<BasicBlock *> findLeadingTo(ArrayRef<BasicBlock *> Goals,
                                             BasicBlock *Avoided,
                                             const Cycle &Loop) {
  SetVector<BasicBlock *> Found;
  auto AddPredecessors = [&](BasicBlock *Next) {
    for (BasicBlock *BB : predecessors(Next))
      if (Loop.contains(BB) && BB != Avoided)
        Found.insert(BB);
  };
  for_each(Goals, AddPredecessors);
  for (size_t Index = 0; Index != Found.size(); ++Index)
    if (!Loop.isEntry(Found[Index]))
      AddPredecessors(Found[Index]);
  return Found;
}

/// Adds to \p Branches those that decide whether an iteration comes to one of
/// them.
static void addDeciders(InstructionSet &Branches, const Cycle &Loop) {
  for (size_t Index = 0; Index != Branches.size(); ++Index) {
    BasicBlock *Goal = Branches[Index]->getParent();
    if (Goal == Loop.getHeader())
      continue;
    auto Before = findLeadingTo(Goal, Goal, Loop);
    auto Past = findLeadingTo(Loop.getEntries(), Goal, Loop);
    auto MustCome = [&](BasicBlock *BB) {
      return BB == Goal || (Before.contains(BB) && !Past.contains(BB));
    };
    for (BasicBlock *BB : Past)
      if (any_of(successors(BB), MustCome))
        Branches.insert(BB->getTerminator());
  }
}

/// Whether \p Load is of a fixed place in something that the loop may also
/// write.
static bool readsOwnFlag(LoadInst &Load, const Cycle &Loop,
                         ArrayRef<Instruction *> Body) {
  Value *Place = Load.getPointerOperand();
  return !variesWith(Place, Loop, [](PHINode &) { return true; }) &&
         any_of(Body, [&](Instruction *I) {
           std::optional<MemoryLocation> Other = MemoryLocation::getOrNone(I);
           return Other && !isa<LoadInst>(I) &&
                  getUnderlyingObject(Other->Ptr) == getUnderlyingObject(Place);
         });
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

  addDeciders(Slice, Loop);
  // Through a merge or memory, any branch or write may have a say.
  addOperands(Slice, Loop);
  if (any_of(Slice, [&](Instruction *I) {
        if (auto *Load = dyn_cast<LoadInst>(I))
          return isBlockPrivate(Load->getPointerOperand()) ||
                 readsOwnFlag(*Load, Loop, Body);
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
