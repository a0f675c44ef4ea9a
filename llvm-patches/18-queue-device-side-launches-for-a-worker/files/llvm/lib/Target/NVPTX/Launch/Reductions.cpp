//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// ptxas turns an `atom` with no result into a `red`, which needs no reply,
/// only in a kernel that has no fence. A worker always has some.
///
//===----------------------------------------------------------------------===//

#include "Reductions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace llvm::nvptx_launch {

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
