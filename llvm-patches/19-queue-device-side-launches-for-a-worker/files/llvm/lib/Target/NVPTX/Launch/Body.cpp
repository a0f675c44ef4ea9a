//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A body takes its arguments from a task, its indices from a VirtualThread and
/// its shared variables from the worker's arena. Its barriers and warp
/// operations go through the runtime, which knows which of its threads are
/// still running.
///
//===----------------------------------------------------------------------===//

#include "Body.h"
#include "Arguments.h"
#include "Editing.h"
#include "Operations.h"
#include "Reductions.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace llvm::nvptx_launch {

/// As in a real kernel, a pointer among the arguments is to global memory.
static Value *loadArgument(IRBuilder<> &B, Type *Ty, Value *Place,
                           Align Alignment) {
  if (Ty != B.getPtrTy())
    return B.CreateAlignedLoad(Ty, Place, Alignment);
  return B.CreateAddrSpaceCast(
      B.CreateAlignedLoad(B.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL), Place,
                          Alignment),
      Ty);
}

static void bindArguments(Function &Source, Function &Body) {
  ArgumentLayout Layout(Source);
  IRBuilder<> B(Body.getContext());
  for (Instruction &I : make_early_inc_range(instructions(Body))) {
    // The read-only cache is cleared only between real launches.
    I.setMetadata(LLVMContext::MD_invariant_load, nullptr);
    auto *Load = dyn_cast<LoadInst>(&I);
    if (readsArgument(I) && Load->isSimple() && I.getType() == B.getPtrTy()) {
      B.SetInsertPoint(Load);
      replaceBy(I, loadArgument(B, I.getType(), Load->getOperand(0),
                                Load->getAlign()));
    }
  }

  B.SetInsertPointPastAllocas(&Body);
  for (auto [Arg, Offset] : zip_equal(Source.args(), Layout.Offsets)) {
    Value *V = B.CreateInBoundsPtrAdd(Body.getArg(ArgumentsParameter),
                                      B.getInt64(Offset));
    Align Alignment = commonAlignment(Align(RecordAlignment), Offset);
    if (!Arg.hasByValAttr()) {
      V = loadArgument(B, Arg.getType(), V, Alignment);
    } else if (!Arg.onlyReadsMemory() || Layout.IsOveraligned) {
      Type *Ty = Arg.getParamByValType();
      AllocaInst *Copy = createVariable(Body, Ty);
      Copy->setAlignment(
          std::max(Copy->getAlign(), Arg.getParamAlign().valueOrOne()));
      B.CreateMemCpy(Copy, Copy->getAlign(), V, Alignment,
                     Body.getDataLayout().getTypeAllocSize(Ty));
      V = Copy;
    }
    Arg.replaceAllUsesWith(V);
  }
}

static void bindIndices(Function &Body) {
  for (CallBase *Index : findOperations(Body, Operation::Index)) {
    IRBuilder<> B(Index);
    Value *Place = B.CreateConstInBoundsGEP1_32(
        Index->getType(), Body.getArg(ThreadParameter), getIndexWord(*Index));
    replaceBy(*Index, B.CreateLoad(Index->getType(), Place));
  }
}

static void bindShared(Kernel &K, Function &Body) {
  SmallVector<Constant *> Variables(make_first_range(K.SharedOffsets));
  convertUsersOfConstantsToInstructions(Variables, &Body);
  IRBuilder<> B(Body.getContext());
  for (auto [Variable, Offset] : K.SharedOffsets)
    Variable->replaceUsesWithIf(
        B.CreatePtrAdd(getSharedArena(*Body.getParent()), B.getInt64(Offset)),
        [&](Use &U) {
          auto *I = dyn_cast<Instruction>(U.getUser());
          return I && I->getFunction() == &Body;
        });
}

static void emitSuspend(IRBuilder<> &B) {
  Module &M = *B.GetInsertBlock()->getModule();
  B.CreateCall(M.getOrInsertFunction(SuspendMarker, B.getVoidTy()))
      ->setConvergent();
}

/// Calls a hook before \p At. In a kernel that waits, a result of zero means
/// that the thread must suspend and then call it again.
static Value *synchronise(Kernel &K, Instruction &At, StringRef Hook,
                          Value *Arg) {
  Function &Body = *At.getFunction();
  IRBuilder<> B(&At);
  CallInst *Result = callHook(B, Hook, {Body.getArg(ThreadParameter), Arg});
  if (!K.has(Waits))
    return Result;
  BasicBlock *Try = Result->getParent()->splitBasicBlock(Result);
  BasicBlock *Passed = Try->splitBasicBlock(&At);
  auto *Suspend = BasicBlock::Create(Body.getContext(), "", &Body, Passed);
  Try->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Try);
  B.CreateCondBr(B.CreateIsNull(Result), Suspend, Passed);
  B.SetInsertPoint(Suspend);
  emitSuspend(B);
  B.CreateBr(Try);
  return Result;
}

static void lowerBarrier(Kernel &K, CallBase &Barrier) {
  bool Reduces = !Barrier.getType()->isVoidTy();
  if (!Reduces || K.has(Waits))
    synchronise(K, Barrier, "pass_barrier",
                ConstantInt::getBool(Barrier.getContext(), K.has(Waits)));
  if (!Reduces)
    return replaceBy(Barrier, nullptr);

  IRBuilder<> B(&Barrier);
  bool IsAll = Barrier.getCalledOperand()->getName().contains(".and.");
  Value *Vote = Barrier.getArgOperand(1);
  Value *Count = callHook(B, "count_at_barrier",
                          {Barrier.getFunction()->getArg(ThreadParameter),
                           IsAll ? B.CreateNot(Vote) : Vote});
  if (Barrier.getType()->isIntegerTy(1))
    Count = IsAll ? B.CreateIsNull(Count) : B.CreateIsNotNull(Count);
  replaceBy(Barrier, Count);
}

Function *createBody(Kernel &K, DescriptorLookup Descriptor, unsigned SmVersion,
                     FunctionAnalysisManager &FAM) {
  Function *Source = copyFunction(*K.Flat);
  stripDebugInfo(*Source);
  // The warp operations added next need no gathering.
  SmallVector<CallBase *> WarpSyncs =
      findOperations(*Source, Operation::WarpSync);
  aggregateAtomics(*Source, SmVersion);
  IRBuilder<> B(Source->getContext());
  Type *Ptr = B.getPtrTy(), *Int = B.getInt32Ty();
  Function *Body =
      createLike(*Source, FunctionType::get(Int, {Ptr, Ptr, Ptr, Int}, false),
                 HookPrefix + "body");
  Body->addParamAttr(ArgumentsParameter, Attribute::NoAlias);
  Body->addParamAttr(ArgumentsParameter, Attribute::ReadOnly);
  Body->splice(Body->end(), Source);
  bindArguments(*Source, *Body);
  eraseFunction(*Source, FAM);
  for (BasicBlock &BB : *Body)
    if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator())) {
      B.SetInsertPoint(Return);
      B.CreateRet(B.getInt32(0));
      Return->eraseFromParent();
    }

  bindIndices(*Body);
  bindShared(K, *Body);
  lowerMarkers(*Body, Descriptor, "from_team");
  for (CallBase *Barrier : findOperations(*Body, Operation::Barrier))
    lowerBarrier(K, *Barrier);
  for (CallBase *Call : WarpSyncs) {
    Use &Mask = getLaneMask(*Call);
    Mask = synchronise(K, *Call, "gather_lanes", Mask);
  }
  for (CallBase *Wait : findOperations(*Body, Operation::Wait)) {
    B.SetInsertPoint(Wait);
    callHook(B, "begin_wait", {});
    emitSuspend(B);
    replaceBy(*Wait, B.getInt32(0));
  }
  inlineHooks(*Body, FAM);
  return Body;
}

} // namespace llvm::nvptx_launch
