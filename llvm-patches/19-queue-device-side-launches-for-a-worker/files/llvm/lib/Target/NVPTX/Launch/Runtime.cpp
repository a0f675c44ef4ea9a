//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Links the device runtime and calls it.
///
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include "Canonical.h"
#include "Editing.h"
#include "Operations.h"
#include "Reductions.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace llvm::nvptx_launch {

Error linkRuntime(Module &M, StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  auto Parsed = parseBitcodeFile(**Buffer, M.getContext());
  if (!Parsed)
    return createFileError(Path, Parsed.takeError());

  // It takes the program's target and options.
  Module &Runtime = **Parsed;
  Runtime.setTargetTriple(M.getTargetTriple());
  Runtime.setDataLayout(M.getDataLayout());
  for (NamedMDNode &Node : make_early_inc_range(Runtime.named_metadata()))
    Runtime.eraseNamedMetadata(&Node);
  removeFromUsedLists(Runtime, [](Constant *) { return true; });
  // nvlink keeps the space of every weak definition, but not of a common one.
  for (GlobalVariable &GV : Runtime.globals())
    if (GV.isWeakForLinker())
      GV.setLinkage(GlobalValue::CommonLinkage);
  SmallVector<std::string> Defined;
  for (Function &F : Runtime) {
    F.removeFnAttr("target-cpu");
    F.removeFnAttr("target-features");
    if (F.hasFnAttribute(Attribute::NoInline))
      useReductions(F);
    if (F.getCallingConv() == CallingConv::PTX_Kernel)
      F.setName(getUniqueName(M, F.getName()));
    if (!F.isDeclaration() && !F.hasLocalLinkage())
      Defined.push_back(F.getName().str());
  }
  if (Linker::linkModules(M, std::move(*Parsed)))
    return createStringError("cannot link '" + Path + "'");

  for (const std::string &Name : Defined)
    if (Function *F = M.getFunction(Name))
      F->setLinkage(GlobalValue::InternalLinkage);
  return Error::success();
}

void keepRegisterLimit(Module &M, bool IsApart) {
  StringRef Name = IsApart ? "register_limit_apart" : "register_limit";
  Function *Kernel = M.getFunction(getUniqueName(M, HookPrefix + Name));
  if (Kernel->hasFnAttribute("nvvm.maxnreg"))
    return;
  Kernel->addFnAttr("nvvm.maxnreg", "32");
  appendToCompilerUsed(M, Kernel);
}

CallInst *callHook(IRBuilder<> &B, StringRef Name, ArrayRef<Value *> Args) {
  Module &M = *B.GetInsertBlock()->getModule();
  return B.CreateCall(M.getFunction((HookPrefix + Name).str()), Args);
}

void inlineHooks(Function &F, FunctionAnalysisManager &FAM) {
  inlineCalls(F, [](Function &Callee) {
    return Callee.getName().starts_with(HookPrefix) &&
           !Callee.hasFnAttribute(Attribute::NoInline);
  });
  tidy(F, FAM);
}

GlobalVariable *getSharedArena(Module &M) {
  return M.getNamedGlobal((HookPrefix + "shared").str());
}

void lowerMarkers(Function &F, DescriptorLookup Descriptor,
                  StringRef LaunchHook, ArrayRef<Value *> RootArguments) {
  bool IsRoot = !RootArguments.empty();
  for (CallBase *Launch : findCalls(F, LaunchMarker)) {
    IRBuilder<> B(Launch);
    SmallVector<Value *> Args(Launch->args());
    Value *Chosen = nullptr;
    for (Function *Kernel : findKernels(Args[KernelOperand]))
      Chosen = !Chosen
                   ? Descriptor(*Kernel)
                   : B.CreateSelect(B.CreateICmpEQ(Args[KernelOperand], Kernel),
                                    Descriptor(*Kernel), Chosen);
    Args[KernelOperand] = Chosen;
    append_range(Args, RootArguments);
    replaceBy(*Launch, callHook(B, LaunchHook, Args));
  }
  for (CallBase *Stream : findCalls(F, StreamMarker)) {
    IRBuilder<> B(Stream);
    replaceBy(*Stream, IsRoot ? callHook(B, "root_stream", RootArguments.back())
                              : callHook(B, "team_stream", {}));
  }
}

} // namespace llvm::nvptx_launch
