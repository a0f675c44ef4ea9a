//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#include "CGCUDAManagedVars.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

/// Returns a function that reads \p Pointer, loading the module if it is null.
/// Loading any earlier would create a context before the program can pick one.
static Function *createAccessor(GlobalVariable &Pointer,
                                GlobalVariable &Handle) {
  Module &M = *Pointer.getParent();
  IRBuilder<> B(M.getContext());
  Function *F =
      Function::Create(FunctionType::get(B.getPtrTy(), false),
                       GlobalValue::InternalLinkage, "__cuda_managed_var", M);
  F->setDoesNotThrow();
  auto *Entry = BasicBlock::Create(M.getContext(), "entry", F);
  auto *Load = BasicBlock::Create(M.getContext(), "load", F);
  auto *Ready = BasicBlock::Create(M.getContext(), "ready", F);

  B.SetInsertPoint(Entry);
  B.CreateCondBr(B.CreateIsNull(B.CreateLoad(B.getPtrTy(), &Pointer)), Load,
                 Ready);
  B.SetInsertPoint(Load);
  B.CreateCall(
      M.getOrInsertFunction("__cudaInitModule", B.getInt8Ty(), B.getPtrTy()),
      B.CreateLoad(B.getPtrTy(), &Handle));
  B.CreateBr(Ready);
  B.SetInsertPoint(Ready);
  B.CreateRet(B.CreateLoad(B.getPtrTy(), &Pointer));
  return F;
}

GlobalVariable *clang::CodeGen::replaceCudaManagedVar(GlobalVariable &Var,
                                                      GlobalVariable &Pointer) {
  auto *Handle = cast<GlobalVariable>(Var.getParent()->getOrInsertGlobal(
      "__cuda_managed_handle", Pointer.getValueType()));
  Handle->setLinkage(GlobalValue::InternalLinkage);
  Handle->setInitializer(Constant::getNullValue(Pointer.getValueType()));
  Pointer.setComdat(Var.getComdat());

  Function *Accessor = createAccessor(Pointer, *Handle);
  convertUsersOfConstantsToInstructions(&Var);
  // A phi must have one value for each predecessor, however many edges it has.
  DenseMap<Instruction *, Value *> AddressBefore;
  for (Use &U : make_early_inc_range(Var.uses())) {
    auto *At = dyn_cast<Instruction>(U.getUser());
    if (!At)
      continue;
    if (auto *Phi = dyn_cast<PHINode>(At))
      At = Phi->getIncomingBlock(U)->getTerminator();
    Value *&Address = AddressBefore[At];
    if (!Address)
      Address = IRBuilder<>(At).CreateCall(Accessor, {}, "managed");
    U.set(Address);
  }
  return Handle;
}

void clang::CodeGen::emitCudaManagedVarRegistration(IRBuilderBase &B,
                                                    Value *Handle,
                                                    GlobalVariable &Pointer,
                                                    Value *Name,
                                                    uint64_t Size) {
  Module &M = *Pointer.getParent();
  Type *Ptr = B.getPtrTy(), *Int = B.getInt32Ty();
  Type *SizeTy = B.getIntPtrTy(M.getDataLayout());
  Value *No = B.getInt32(0);
  B.CreateCall(M.getOrInsertFunction("__cudaRegisterManagedVar", B.getVoidTy(),
                                     Ptr, Ptr, Ptr, Ptr, Int, SizeTy, Int, Int),
               {Handle, &Pointer, Name, Name, /*extern=*/No,
                ConstantInt::get(SizeTy, Size), /*constant=*/No,
                /*global=*/No});
}
