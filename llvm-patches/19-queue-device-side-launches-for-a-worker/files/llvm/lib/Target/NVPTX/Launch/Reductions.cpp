//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In a real kernel, ptxas combines a warp's atomic updates of one address, and
/// turns an `atom` with no result into a `red`, which needs no reply. In a
/// worker it cannot tell that an argument is uniform, and the fences forbid the
/// other.
///
//===----------------------------------------------------------------------===//

#include "Reductions.h"
#include "Operations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace llvm::nvptx_launch {

/// Whether \p V is the same for all the threads of a block.
static bool isUniform(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 8;
  if (isa<Constant, Argument>(V))
    return true;
  auto *I = dyn_cast<Instruction>(V);
  return I && Depth != MostDepth && keepsUniformity(*I) &&
         all_of(I->operand_values(), [&](const Value *Operand) {
           return isUniform(Operand, Depth + 1);
         });
}

static Intrinsic::ID getWarpReduction(AtomicRMWInst::BinOp Operation) {
  switch (Operation) {
  case AtomicRMWInst::Add:
    return Intrinsic::nvvm_redux_sync_add;
  case AtomicRMWInst::Min:
    return Intrinsic::nvvm_redux_sync_min;
  case AtomicRMWInst::Max:
    return Intrinsic::nvvm_redux_sync_max;
  case AtomicRMWInst::UMin:
    return Intrinsic::nvvm_redux_sync_umin;
  case AtomicRMWInst::UMax:
    return Intrinsic::nvvm_redux_sync_umax;
  default:
    return Intrinsic::not_intrinsic;
  }
}

static void aggregate(AtomicRMWInst &Update, bool Counts) {
  IRBuilder<> B(&Update);
  Type *Ty = Update.getType();
  Value *Term = Update.getValOperand();
  Value *Active = B.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  auto CountBits = [&](Value *V) {
    return B.CreateUnaryIntrinsic(Intrinsic::ctpop, V);
  };
  Value *Rank = CountBits(B.CreateAnd(
      Active,
      B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_lanemask_lt, {})));
  Update.setOperand(
      1, Counts ? B.CreateMul(CountBits(Active), Term)
                : B.CreateIntrinsic(getWarpReduction(Update.getOperation()),
                                    {Term, Active}));

  BasicBlock *Before = Update.getParent();
  Instruction *Then =
      SplitBlockAndInsertIfThen(B.CreateIsNull(Rank), &Update, false);
  B.SetInsertPoint(Update.getNextNode());
  Update.moveBefore(Then->getIterator());
  if (Update.use_empty())
    return;
  PHINode *Old = B.CreatePHI(Ty, 2);
  Value *Leader = B.CreateBinaryIntrinsic(Intrinsic::cttz, Active, B.getTrue());
  Value *Base = B.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                  {Active, Old, Leader, B.getInt32(31)});
  Update.replaceAllUsesWith(B.CreateAdd(Base, B.CreateMul(Rank, Term)));
  Old->addIncoming(&Update, Then->getParent());
  Old->addIncoming(B.getInt32(0), Before);
}

void aggregateAtomics(Function &F, unsigned SmVersion) {
  SmallVector<std::pair<AtomicRMWInst *, bool>> Updates;
  for (Instruction &I : instructions(F)) {
    auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (!Update || !I.getType()->isIntegerTy(32) ||
        !isUniform(I.getOperand(0)) ||
        isSharedVariable(getUnderlyingObject(I.getOperand(0))))
      continue;
    bool Counts = Update->getOperation() == AtomicRMWInst::Add &&
                  isUniform(Update->getValOperand());
    if (Counts || (SmVersion >= 80 && I.use_empty() &&
                   getWarpReduction(Update->getOperation())))
      Updates.emplace_back(Update, Counts);
  }
  for (auto [Update, Counts] : Updates)
    aggregate(*Update, Counts);
}

/// Returns the operation and the kind of type as PTX spells them, or nothing.
static StringRef getSpelling(AtomicRMWInst::BinOp Operation) {
  switch (Operation) {
  case AtomicRMWInst::Add:
    return "add.u";
  case AtomicRMWInst::FAdd:
    return "add.f";
  case AtomicRMWInst::And:
    return "and.b";
  case AtomicRMWInst::Or:
    return "or.b";
  case AtomicRMWInst::Xor:
    return "xor.b";
  case AtomicRMWInst::Min:
    return "min.s";
  case AtomicRMWInst::Max:
    return "max.s";
  case AtomicRMWInst::UMin:
    return "min.u";
  case AtomicRMWInst::UMax:
    return "max.u";
  default:
    return "";
  }
}

static bool isGlobal(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return all_of(Objects, [](const Value *Object) {
    return Object->getType()->getPointerAddressSpace() ==
           NVPTXAS::ADDRESS_SPACE_GLOBAL;
  });
}

void useReductions(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (!Update || !I.use_empty() || !isGlobal(Update->getPointerOperand()))
      continue;
    Type *Ty = I.getType();
    unsigned Bits = Ty->getScalarSizeInBits();
    StringRef Spelling = getSpelling(Update->getOperation());
    if (Spelling.empty() || Ty->isVectorTy() || (Bits != 32 && Bits != 64))
      continue;

    IRBuilder<> B(&I);
    Value *Address = B.CreateAddrSpaceCast(
        Update->getPointerOperand(), B.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
    StringRef Register =
        Ty->isIntegerTy() ? (Bits == 32 ? "r" : "l") : (Bits == 32 ? "f" : "d");
    auto *Reduction = InlineAsm::get(
        FunctionType::get(B.getVoidTy(), {Address->getType(), Ty}, false),
        ("red.global." + Spelling + Twine(Bits) + " [$0], $1;").str(),
        ("l," + Register + ",~{memory}").str(), /*hasSideEffects=*/true);
    B.CreateCall(Reduction, {Address, Update->getValOperand()});
    I.eraseFromParent();
  }
}

} // namespace llvm::nvptx_launch
