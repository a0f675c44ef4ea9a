//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Data and control dependences within one loop. None is followed through
/// memory.
///
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"

namespace llvm::nvptx_launch {

void addOperands(InstructionSet &Slice, const Cycle &Loop,
                 ArrayRef<Value *> Skipped) {
  for (size_t Index = 0; Index != Slice.size(); ++Index)
    for (Value *Operand : Slice[Index]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand))
        if (Loop.contains(I->getParent()) && !is_contained(Skipped, I))
          Slice.insert(I);
}

bool sliceHas(Value *V, const Cycle &Loop,
              function_ref<bool(Instruction *)> Test) {
  InstructionSet Slice;
  if (auto *I = dyn_cast<Instruction>(V); I && Loop.contains(I->getParent()))
    Slice.insert(I);
  addOperands(Slice, Loop);
  return any_of(Slice, Test);
}

bool variesWith(Value *V, const Cycle &Loop,
                function_ref<bool(PHINode &)> Test) {
  return sliceHas(V, Loop, [&](Instruction *Source) {
    auto *Phi = dyn_cast<PHINode>(Source);
    return Phi && Loop.isEntry(Phi->getParent()) && Test(*Phi);
  });
}

InstructionSet getExits(const Cycle &Loop) {
  SmallVector<BasicBlock *> Exiting;
  Loop.getExitingBlocks(Exiting);
  InstructionSet Exits;
  for (BasicBlock *BB : Exiting)
    Exits.insert(BB->getTerminator());
  return Exits;
}

/// Whether \p V is a select in \p Loop, or a phi past its entry.
static bool isChoice(Value *V, const Cycle &Loop) {
  auto *I = dyn_cast<Instruction>(V);
  return I && Loop.contains(I->getParent()) &&
         (isa<SelectInst>(I) ||
          (isa<PHINode>(I) && !Loop.isEntry(I->getParent())));
}

/// Whether \p V is \p Variable, or that and a step that may be zero.
static bool mayEqual(Value *V, PHINode &Variable, const Cycle &Loop) {
  auto MayBeZero = [&](Value *Step) {
    if (auto *Cast = dyn_cast<CastInst>(Step))
      return Cast->getSrcTy()->isIntegerTy(1);
    return isChoice(Step, Loop) &&
           is_contained(cast<User>(Step)->operand_values(),
                        Constant::getNullValue(Step->getType()));
  };
  return V == &Variable ||
         (isa<BinaryOperator, GetElementPtrInst>(V) &&
          is_contained(cast<User>(V)->operand_values(), &Variable) &&
          any_of(cast<User>(V)->operand_values(), MayBeZero));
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

/// Whether one iteration can run \p First and then \p Second.
static bool leadsTo(BasicBlock *First, BasicBlock *Second, const Cycle &Loop) {
  return First == Second ||
         (!Loop.isEntry(Second) &&
          findLeadingTo(Second, nullptr, Loop).contains(First));
}

/// Whether \p V is what an atomic in \p Loop found, is loaded by way of that,
/// or is loaded from where \p Attempt tries.
static bool isFound(Value *V, const Instruction &Attempt, const Cycle &Loop) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Loop.contains(I->getParent()))
    return false;
  if (isa<LoadInst>(I) && I->getOperand(0) == Attempt.getOperand(0))
    return true;
  if (isa<LoadInst, CastInst, ExtractValueInst>(I))
    return !I->getType()->isIntegerTy(1) &&
           isFound(I->getOperand(0), Attempt, Loop);
  if (isa<GetElementPtrInst>(I))
    return isFound(
        I->getOperand(cast<GetElementPtrInst>(I)->hasAllConstantIndices()
                          ? 0
                          : I->getNumOperands() - 1),
        Attempt, Loop);
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
}

/// Whether \p Loop may make \p Attempt, pick the old value of \p Variable, and
/// go round again.
static bool mayKeep(PHINode &Variable, Instruction &Attempt,
                    const Cycle &Loop) {
  SetVector<Value *> Next;
  Next.insert(&Variable);
  SmallVector<Use *> Stays;
  for (size_t Index = 0; Index != Next.size(); ++Index) {
    if (isFound(Next[Index], Attempt, Loop))
      return false;
    if (Index != 0 && !isChoice(Next[Index], Loop))
      continue;
    for (Use &U : drop_begin(cast<User>(Next[Index])->operands(),
                             isa<SelectInst>(Next[Index]))) {
      Next.insert(U);
      if (mayEqual(U, Variable, Loop))
        Stays.push_back(&U);
    }
  }

  // It may stay where there was no attempt, or where the same choice sets a
  // flag that ends the loop.
  InstructionSet Flags = getExits(Loop);
  addOperands(Flags, Loop, Next.getArrayRef());
  auto IsHarmless = [&](Use *Stay) {
    auto *Choice = cast<Instruction>(Stay->getUser());
    if (Choice == &Variable)
      return false;
    if (auto *Select = dyn_cast<SelectInst>(Choice))
      return is_contained(Flags, Select->getCondition());
    BasicBlock *From = cast<PHINode>(Choice)->getIncomingBlock(*Stay);
    bool IsOnItsPath = leadsTo(Attempt.getParent(), From, Loop) ||
                       leadsTo(Choice->getParent(), Attempt.getParent(), Loop);
    if (!IsOnItsPath ||
        is_contained(Flags, From->getTerminator()->getOperand(0)))
      return true;
    return any_of(Choice->getParent()->phis(), [&](PHINode &Flag) {
      return Flags.contains(&Flag) &&
             isa<Constant>(Flag.getIncomingValueForBlock(From));
    });
  };
  return !all_of(Stays, IsHarmless);
}

bool mayStall(PHINode &Variable, Instruction &Attempt, const Cycle &Loop) {
  if (mayKeep(Variable, Attempt, Loop))
    return true;
  // It may also be computed afresh from variables that are kept.
  SmallVector<Value *> Kept;
  for (PHINode &Other : Variable.getParent()->phis())
    if (mayKeep(Other, Attempt, Loop))
      append_range(Kept, Other.operand_values());
  InstructionSet Sources;
  Sources.insert(&Variable);
  addOperands(Sources, Loop, Kept);
  auto MayChange = [&](Instruction *I) {
    return isa<PHINode>(I) || I->mayHaveSideEffects() ||
           is_contained(I->operand_values(), &Variable);
  };
  auto UsesKept = [&](Instruction *I) {
    return any_of(I->operand_values(), [&](Value *V) {
      return isa<Instruction>(V) && is_contained(Kept, V);
    });
  };
  return none_of(drop_begin(Sources), MayChange) && any_of(Sources, UsesKept);
}

void addDeciders(InstructionSet &Branches, const Cycle &Loop) {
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

} // namespace llvm::nvptx_launch
