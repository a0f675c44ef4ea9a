//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A queue keeps a created stream for one block, so its handle must stay there.
///
//===----------------------------------------------------------------------===//

#include "Streams.h"
#include "Editing.h"
#include "Operations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXLaunchABI.h"

namespace llvm::nvptx_launch {

/// Whether the stream \p Handle may reach memory that other blocks can read.
static bool mayLeaveBlock(CallBase &Handle) {
  SmallPtrSet<const Value *, 16> Handles = {&Handle}, Holders;
  auto ObjectsOf = [](const Value *V) {
    SmallVector<const Value *> Objects;
    if (V->getType()->isPointerTy())
      getUnderlyingObjects(V, Objects);
    return Objects;
  };
  auto IsHandle = [&](const Value *V) { return Handles.contains(V); };
  auto IsHolder = [&](const Value *V) {
    return any_of(ObjectsOf(V), [&](auto *O) { return Holders.contains(O); });
  };

  for (size_t Known = 0; Known != Handles.size() + Holders.size();) {
    Known = Handles.size() + Holders.size();
    for (Instruction &I : instructions(*Handle.getFunction())) {
      if (auto *Store = dyn_cast<StoreInst>(&I)) {
        if (IsHolder(Store->getValueOperand()))
          return true;
        if (!IsHandle(Store->getValueOperand()))
          continue;
        for (const Value *Object : ObjectsOf(Store->getPointerOperand())) {
          if (!isBlockPrivate(Object))
            return true;
          Holders.insert(Object);
        }
      } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
        if (IsHolder(Load->getPointerOperand()) &&
            I.getDataLayout().getTypeStoreSize(I.getType()) >= 8)
          Handles.insert(&I);
      } else if (!I.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&I)) {
        if (!isa<CmpInst>(I) && any_of(I.operand_values(), IsHandle))
          Handles.insert(&I);
      } else if (any_of(I.operands(), [&](Use &U) {
                   auto *Call = dyn_cast<CallBase>(&I);
                   bool IsStream =
                       Call && U.getOperandNo() == StreamOperand &&
                       Call->getCalledOperand()->getName() == LaunchMarker;
                   return !IsStream && (IsHandle(U) || IsHolder(U));
                 })) {
        return true;
      }
    }
  }
  return false;
}

bool simplifyStreams(Function &F) {
  CycleInfo Cycles;
  Cycles.compute(F);
  SmallVector<CallBase *> Launches = findCalls(F, LaunchMarker);
  for (CallBase *Handle : findCalls(F, StreamMarker)) {
    // A stream that is made for one launch orders nothing.
    auto *User =
        Handle->hasOneUse() ? cast<Instruction>(Handle->user_back()) : nullptr;
    if (Handle->use_empty() ||
        (is_contained(Launches, User) &&
         Handle->use_begin()->getOperandNo() == StreamOperand &&
         Cycles.getCycle(User->getParent()) ==
             Cycles.getCycle(Handle->getParent())))
      replaceBy(*Handle, ConstantInt::get(Handle->getType(), UnorderedStream));
    else if (mayLeaveBlock(*Handle))
      return false;
  }
  return true;
}

} // namespace llvm::nvptx_launch
