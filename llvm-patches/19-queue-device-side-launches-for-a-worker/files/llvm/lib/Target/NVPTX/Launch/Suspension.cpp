//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes a body resumable.
///
/// Its remaining variables move to the thread's frame for good, so pointers to
/// them stay valid. A value that is live at a suspension is stored there and
/// loaded on resuming, unless it can be read again from the task or the
/// indices. The runtime saves shared memory, which has the same address in
/// every team.
///
//===----------------------------------------------------------------------===//

#include "Body.h"
#include "Editing.h"
#include "Operations.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

namespace llvm::nvptx_launch {

namespace {

class Splitter {
public:
  explicit Splitter(Function &Body) : Body(Body), DL(Body.getDataLayout()) {}
  uint64_t run();

private:
  /// Two empty blocks. Until the last step, the first leads to the second.
  struct Point {
    BasicBlock *Suspend, *Resume;
  };

  Value *addSlot(uint64_t Size, Align Alignment);
  bool isRepeatable(Instruction &I) const;
  void fillPrologue();
  SmallVector<Point> findPointsWhereLive(Instruction &I) const;
  void spill(Instruction &I, ArrayRef<Point> Where);

  Function &Body;
  const DataLayout &DL;
  /// Runs both on starting and on resuming.
  BasicBlock *Prologue = nullptr;
  SmallVector<Point> Points;
  uint64_t FrameBytes = sizeof(uint32_t);
};

} // namespace

Value *Splitter::addSlot(uint64_t Size, Align Alignment) {
  IRBuilder<> B(Prologue->getTerminator());
  uint64_t Offset =
      alignTo(FrameBytes, std::min(Alignment, Align(RecordAlignment)));
  uint64_t Slack = Alignment > RecordAlignment ? Alignment.value() - 1 : 0;
  FrameBytes = Offset + Size + Slack;
  Value *Slot = B.CreatePtrAdd(Body.getArg(FrameParameter), B.getInt64(Offset));
  if (!Slack)
    return Slot;
  Value *Address = B.CreatePtrToInt(Slot, B.getInt64Ty());
  return B.CreatePtrAdd(Slot, B.CreateAnd(B.CreateNeg(Address), Slack));
}

bool Splitter::isRepeatable(Instruction &I) const {
  if (any_of(I.operand_values(), [&](Value *V) {
        auto *Source = dyn_cast<Instruction>(V);
        return Source && Source->getParent() != Prologue;
      }))
    return false;
  auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load)
    return isa<GetElementPtrInst, CastInst>(I);
  int64_t Offset = 0;
  Value *Base =
      GetPointerBaseWithConstantOffset(Load->getOperand(0), Offset, DL);
  return Base == Body.getArg(ArgumentsParameter) ||
         (Base == Body.getArg(ThreadParameter) &&
          Offset < int64_t(IndexWords * sizeof(uint32_t)));
}

void Splitter::fillPrologue() {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Body)) {
    if (BB == Prologue)
      continue;
    for (Instruction &I : make_early_inc_range(*BB)) {
      if (auto *Variable = dyn_cast<AllocaInst>(&I)) {
        replaceBy(
            I, addSlot(*Variable->getAllocationSize(DL), Variable->getAlign()));
      } else if (isRepeatable(I)) {
        I.dropUBImplyingAttrsAndMetadata();
        I.moveBefore(Prologue->getTerminator()->getIterator());
      }
    }
  }
}

/// The block in which \p U needs its value.
static BasicBlock *getBlockOfUse(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return Phi ? Phi->getIncomingBlock(U) : User->getParent();
}

SmallVector<Splitter::Point>
Splitter::findPointsWhereLive(Instruction &I) const {
  SmallSetVector<BasicBlock *, 16> Live;
  for (const Use &U : I.uses())
    Live.insert(getBlockOfUse(U));
  for (size_t Index = 0; Index != Live.size(); ++Index)
    if (Live[Index] != I.getParent())
      Live.insert_range(predecessors(Live[Index]));
  return filter_to_vector(Points,
                          [&](Point P) { return Live.contains(P.Resume); });
}

void Splitter::spill(Instruction &I, ArrayRef<Point> Where) {
  Type *Ty = I.getType();
  Align Alignment = std::min(DL.getABITypeAlign(Ty), Align(RecordAlignment));
  Value *Slot = addSlot(DL.getTypeStoreSize(Ty), Alignment);
  SSAUpdater Updater;
  Updater.Initialize(Ty, I.getName());
  Updater.AddAvailableValue(I.getParent(), &I);
  for (Point P : Where) {
    IRBuilder<>(P.Suspend->getTerminator())
        .CreateAlignedStore(&I, Slot, Alignment);
    Updater.AddAvailableValue(P.Resume,
                              IRBuilder<>(P.Resume->getTerminator())
                                  .CreateAlignedLoad(Ty, Slot, Alignment));
  }
  for (Use *U : to_vector(make_pointer_range(I.uses())))
    if (getBlockOfUse(*U) != I.getParent())
      Updater.RewriteUse(*U);
}

uint64_t Splitter::run() {
  removeUnreachableBlocks(Body);
  for (Instruction &I : make_early_inc_range(instructions(Body)))
    if (I.isLifetimeStartOrEnd())
      I.eraseFromParent();
  Prologue = &Body.getEntryBlock();
  BasicBlock *Start = Prologue->splitBasicBlock(Prologue->begin());
  for (CallBase *Marker : findCalls(Body, SuspendMarker)) {
    BasicBlock *Suspend = Marker->getParent()->splitBasicBlock(Marker);
    BasicBlock *Resume = Suspend->splitBasicBlock(Marker);
    Resume->splitBasicBlock(Marker);
    Marker->eraseFromParent();
    Points.push_back({Suspend, Resume});
  }
  fillPrologue();

  SmallVector<std::pair<Instruction *, SmallVector<Point>>> Spills;
  for (Instruction &I : instructions(Body))
    if (I.getParent() != Prologue)
      if (SmallVector<Point> Where = findPointsWhereLive(I); !Where.empty())
        Spills.emplace_back(&I, Where);
  for (auto &[I, Where] : Spills)
    spill(*I, Where);

  Prologue->getTerminator()->eraseFromParent();
  IRBuilder<> B(Prologue);
  SwitchInst *Switch = B.CreateSwitch(Body.getArg(PointParameter), Start);
  for (auto [Index, P] : enumerate(Points)) {
    Switch->addCase(B.getInt32(Index + 1), P.Resume);
    P.Suspend->getTerminator()->eraseFromParent();
    IRBuilder<>(P.Suspend).CreateRet(B.getInt32(Index + 1));
  }
  return alignTo(FrameBytes, RecordAlignment);
}

uint64_t splitAtSuspensions(Function &Body, FunctionAnalysisManager &FAM) {
  uint64_t FrameBytes = Splitter(Body).run();
  if (Function *Marker = Body.getParent()->getFunction(SuspendMarker))
    if (Marker->use_empty())
      eraseFunction(*Marker, FAM);
  tidy(Body, FAM);
  return FrameBytes;
}

} // namespace llvm::nvptx_launch
