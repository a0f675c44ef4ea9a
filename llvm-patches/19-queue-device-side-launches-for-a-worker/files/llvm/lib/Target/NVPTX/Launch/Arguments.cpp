//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A task lays arguments out as a real parameter buffer does, up to an
/// alignment of 16.
///
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "Editing.h"
#include "llvm/Support/NVPTXLaunchABI.h"

namespace llvm::nvptx_launch {

ArgumentLayout::ArgumentLayout(const Function &Kernel) {
  const DataLayout &DL = Kernel.getDataLayout();
  for (const Argument &Arg : Kernel.args()) {
    Type *Ty = Arg.hasByValAttr() ? Arg.getParamByValType() : Arg.getType();
    Align Alignment = DL.getABITypeAlign(Ty);
    if (Arg.hasByValAttr())
      Alignment = std::max(Alignment, Arg.getParamAlign().valueOrOne());
    IsOveraligned |= Alignment > RecordAlignment;
    Offsets.push_back(
        alignTo(Size, std::min(Alignment, Align(RecordAlignment))));
    Size = Offsets.back() + DL.getTypeAllocSize(Ty);
  }
}

AllocaInst *createArgumentBuffer(Function &F, uint64_t Size) {
  AllocaInst *Buffer =
      createVariable(F, ArrayType::get(Type::getInt8Ty(F.getContext()),
                                       alignTo(Size, RecordAlignment)));
  Buffer->setAlignment(Align(RecordAlignment));
  return Buffer;
}

AllocaInst *packArguments(IRBuilder<> &B, const Function &Kernel,
                          ArrayRef<Value *> Values) {
  ArgumentLayout Layout(Kernel);
  AllocaInst *Buffer =
      createArgumentBuffer(*B.GetInsertBlock()->getParent(), Layout.Size);
  for (auto [Arg, V, Offset] :
       zip_equal(Kernel.args(), Values, Layout.Offsets)) {
    Value *Place = B.CreateInBoundsPtrAdd(Buffer, B.getInt64(Offset));
    Align Alignment = commonAlignment(Buffer->getAlign(), Offset);
    if (Type *Ty = Arg.hasByValAttr() ? Arg.getParamByValType() : nullptr)
      B.CreateMemCpy(Place, Alignment, V, Arg.getParamAlign(),
                     Kernel.getDataLayout().getTypeAllocSize(Ty));
    else
      B.CreateAlignedStore(V, Place, Alignment);
  }
  return Buffer;
}

} // namespace llvm::nvptx_launch
