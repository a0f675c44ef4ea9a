//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Remarks and errors of the launch optimiser.
///
//===----------------------------------------------------------------------===//

#include "Reports.h"
#include "Operations.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include <set>

#define DEBUG_TYPE "nvptx-launch-opt"

namespace llvm::nvptx_launch {

static cl::opt<bool>
    HasOpenFunctions("nvptx-launch-open-functions", cl::Hidden,
                     cl::desc("Leave it to the linker to refuse a wait in a "
                              "kernel that calls an undefined function"));

static bool isInWrapper(const DILocation *At) {
  return At && At->getFilename().ends_with("cuda_device_runtime_api.h");
}

/// Where a launch is written, which is outside NVIDIA's inline wrapper.
static DILocation *getLocation(const Instruction &I) {
  DILocation *At = I.getDebugLoc();
  while (isInWrapper(At) && At->getInlinedAt())
    At = At->getInlinedAt();
  return At;
}

static std::string getPlace(const Instruction &I) {
  DILocation *At = getLocation(I);
  return At ? (At->getFilename() + ":" + Twine(At->getLine()) + ":" +
               Twine(At->getColumn()))
                  .str()
            : "";
}

static std::string describeQueued(const Kernel &Child) {
  std::string Name = "'" + getSourceName(*Child.Entry) + "'";
  if (Child.has(RealOnly))
    return "a worker makes a real launch, as " + Name + " " + Child.Obstacle;
  return "a worker runs " + Name + " a " +
         (Child.has(ByBlock) ? "block" : "warp") + " at a time";
}

void remarkOnLaunches(Module &M, Graph &G) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(M.getContext(),
                                                     DEBUG_TYPE))
    return;
  std::set<std::string> Places, Said;
  auto Remark = [&](Instruction &I, bool IsQueued, const std::string &Text) {
    Places.insert(getPlace(I));
    if (!Said.insert(getPlace(I) + Text).second)
      return;
    DebugLoc At = getLocation(I);
    OptimizationRemarkEmitter Emitter(I.getFunction());
    if (IsQueued)
      Emitter.emit(OptimizationRemark(DEBUG_TYPE, "Queued", At, I.getParent())
                   << "launch is queued: " << Text);
    else
      Emitter.emit(
          OptimizationRemarkMissed(DEBUG_TYPE, "Real", At, I.getParent())
          << "launch is real: " << Text);
  };

  for (Kernel &K : G.kernels()) {
    for (auto [Launch, Child] : K.Edges)
      Remark(*Launch, K.isRoot(),
             K.isRoot() ? describeQueued(*Child) : K.WhyReal);
    if (K.Flat)
      for (CallBase *Launch : findOperations(*K.Flat, Operation::Launch))
        Remark(*Launch, false, K.WhyReal);
  }

  auto IsStub = [](Function *F) {
    return F && F->hasFnAttribute("cuda-device-stub");
  };
  for (Function &F : M)
    if (F.getCallingConv() != CallingConv::PTX_Kernel && !IsStub(&F))
      for (Instruction &I : instructions(F))
        if ((classify(I) == Operation::Launch || IsStub(getDefinedCallee(I))) &&
            !isInWrapper(getLocation(I)) && !Places.count(getPlace(I)))
          Remark(I, false,
                 "'" + getSourceName(F) +
                     "' is not inlined in any kernel here");
}

void diagnoseWaits(Module &M, Graph &G) {
  Function *Wait = M.getFunction(WaitName);
  if (!Wait)
    return;
  SmallPtrSet<MDNode *, 4> Reported;
  auto Report = [&](Instruction &Call, const std::string &Why) {
    if (Reported.insert(Call.getMetadata("srcloc")).second)
      M.getContext().diagnose(DiagnosticInfoInlineAsm(
          Call, "cudaDeviceSynchronize() cannot wait here: " + Why));
  };
  if (Wait->hasAddressTaken())
    M.getContext().emitError(
        "the address of the device-side cudaDeviceSynchronize() is taken");

  for (User *U : Wait->users()) {
    auto *Call = dyn_cast<CallBase>(U);
    if (!Call)
      continue;
    SetVector<Function *> Callers;
    Callers.insert(Call->getFunction());
    addCallers(Callers);
    for (Function *F : Callers)
      if (F->getCallingConv() != CallingConv::PTX_Kernel &&
          F->hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true))
        Report(*Call,
               "'" + getSourceName(*F) + "' may be called through a pointer");
    for (Kernel &K : G.kernels())
      if (K.has(RealOnly) && Callers.contains(K.Flat ? K.Flat : K.Entry) &&
          !(HasOpenFunctions && K.CallsUndefined))
        Report(*Call, "'" + getSourceName(*K.Entry) + "' " + K.Obstacle);
  }
}

void poisonWaits(Module &M) {
  Function *Wait = M.getFunction(WaitName);
  if (!Wait)
    return;
  // For debugging, nvlink keeps even the functions that nothing calls.
  if (!M.debug_compile_units().empty()) {
    SetVector<Function *> Callers;
    Callers.insert(Wait);
    addCallers(Callers);
    for (Function *F : drop_begin(Callers))
      if (F->getCallingConv() != CallingConv::PTX_Kernel)
        F->setLinkage(GlobalValue::InternalLinkage);
  }
  Wait->removeFnAttr("dontcall-error");
  Wait->setName("cudaDeviceSynchronize_needs_its_kernel_in_the_same_file_or_"
                "foffload_lto");
}

} // namespace llvm::nvptx_launch
