//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Inlining, copying and simplifying on demand.
///
//===----------------------------------------------------------------------===//

#include "Editing.h"
#include "Operations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace llvm::nvptx_launch {

void tidy(Function &F, FunctionAnalysisManager &FAM) {
  FunctionPassManager FPM;
  for (bool IsFirst : {true, false}) {
    FPM.addPass(SROAPass(SROAOptions::ModifyCFG));
    if (IsFirst)
      FPM.addPass(SCCPPass());
    FPM.addPass(SimplifyCFGPass());
    FPM.addPass(EarlyCSEPass());
    FPM.addPass(InstCombinePass());
  }
  FAM.invalidate(F, PreservedAnalyses::none());
  FPM.run(F, FAM);
  FAM.invalidate(F, PreservedAnalyses::none());
}

bool inlineCalls(Function &F, function_ref<bool(Function &)> Wanted) {
  constexpr uint64_t MostInlined = 500000;
  SmallVector<WeakVH> Calls;
  for (Instruction &I : instructions(F))
    if (getDefinedCallee(I))
      Calls.emplace_back(&I);

  uint64_t Inlined = 0;
  while (!Calls.empty() && Inlined < MostInlined) {
    auto *Call = cast_or_null<CallBase>(Calls.pop_back_val());
    Function *Callee = Call ? getDefinedCallee(*Call) : nullptr;
    InlineFunctionInfo Info;
    if (!Callee || !Wanted(*Callee) || !InlineFunction(*Call, Info).isSuccess())
      continue;
    Inlined += Callee->getInstructionCount();
    append_range(Calls, Info.InlinedCallSites);
  }
  return Inlined;
}

Function *copyFunction(Function &F) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  Copy->setComdat(nullptr);
  Copy->setLinkage(GlobalValue::PrivateLinkage);
  Copy->removeFnAttr(Attribute::OptimizeNone);
  Copy->removeFnAttr(Attribute::NoInline);
  return Copy;
}

void eraseFunction(Function &F, FunctionAnalysisManager &FAM) {
  FAM.clear(F, F.getName());
  F.eraseFromParent();
}

void moveBody(Function &From, Function &To, FunctionAnalysisManager &FAM) {
  FAM.clear(To, To.getName());
  for (BasicBlock &BB : To)
    BB.dropAllReferences();
  To.erase(To.begin(), To.end());
  To.splice(To.end(), &From);
  for (auto [Old, New] : zip_equal(From.args(), To.args()))
    Old.replaceAllUsesWith(&New);
  To.setSubprogram(From.getSubprogram());
  eraseFunction(From, FAM);
}

Function *createLike(Function &Model, FunctionType *Ty, const Twine &Name) {
  Function *F = Function::Create(Ty, GlobalValue::InternalLinkage, Name,
                                 Model.getParent());
  for (Attribute A : Model.getAttributes().getFnAttrs())
    if (A.isStringAttribute() && !A.getKindAsString().starts_with("nvvm.") &&
        !A.getKindAsString().starts_with("nvptx-"))
      F->addFnAttr(A);
  F->setConvergent();
  F->setDoesNotThrow();
  return F;
}

Function *createKernelLike(Function &Model, ArrayRef<Type *> Parameters,
                           const Twine &Name) {
  Function *F = createLike(
      Model,
      FunctionType::get(Type::getVoidTy(Model.getContext()), Parameters, false),
      getUniqueName(*Model.getParent(), Name));
  F->setCallingConv(CallingConv::PTX_Kernel);
  return F;
}

std::string getUniqueName(const Module &M, const Twine &Name) {
  // Files may share a name. Clang makes their kernels' names differ.
  MD5 Hash;
  Hash.update(M.getSourceFileName());
  for (const Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel && !F.isDeclaration() &&
        !F.hasLocalLinkage())
      Hash.update(F.getName());
  return (Name + "_" + utohexstr(Hash.final().low() >> 32)).str();
}

AllocaInst *createVariable(Function &F, Type *Ty) {
  return IRBuilder<>(&F.getEntryBlock(), F.getEntryBlock().begin())
      .CreateAlloca(Ty);
}

void replaceBy(Instruction &I, Value *V) {
  if (V)
    I.replaceAllUsesWith(V);
  I.eraseFromParent();
}

} // namespace llvm::nvptx_launch
