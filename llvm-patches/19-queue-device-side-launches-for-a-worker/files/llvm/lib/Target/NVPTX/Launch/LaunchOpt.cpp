//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A real device-side launch costs microseconds. This pass makes a kernel write
/// a task to a queue instead, and launch one worker grid, as a tail, that runs
/// all of the tasks and theirs:
/// \code
///   parent() { child<<<g, b>>>(x); }
/// \endcode
/// becomes
/// \code
///   parent() { if (first) worker<<<..., tail>>>(); enqueue(child, g, b, x); }
///   worker() { while (task = next()) for (thread : task) child_body(thread); }
/// \endcode
/// CUDA allows a child to start as late as its parent's end. The worker keeps
/// every order that streams promise, and what it could not keep stays a real
/// launch.
///
/// A block that calls cudaDeviceSynchronize() is run by a worker as well, which
/// suspends it until its children are done. That part cannot be turned off.
///
/// Graph decides what is queued, Canonical and Body rewrite a kernel,
/// Suspension makes it resumable, and Workers puts the pieces together.
///
//===----------------------------------------------------------------------===//

#include "LaunchOpt.h"
#include "Operations.h"
#include "Reports.h"
#include "Runtime.h"
#include "Workers.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;
using namespace llvm::nvptx_launch;

static cl::opt<cl::boolOrDefault>
    OptimizeLaunches("nvptx-optimize-launches", cl::Hidden,
                     cl::desc("Queue device-side kernel launches"));

static cl::opt<std::string>
    RuntimePath("nvptx-launch-runtime", cl::Hidden,
                cl::desc("The bitcode of the launch optimiser's runtime"));

/// Marks the functions with `__attribute__((annotate("real_launches")))`.
static void markOptOuts(Module &M) {
  GlobalVariable *Annotations = M.getNamedGlobal("llvm.global.annotations");
  if (!Annotations || !Annotations->hasInitializer())
    return;
  for (Value *Entry : Annotations->getInitializer()->operand_values()) {
    auto *Fields = cast<Constant>(Entry);
    auto *F = dyn_cast<Function>(Fields->getOperand(0)->stripPointerCasts());
    StringRef Text;
    if (F && getConstantStringInfo(Fields->getOperand(1), Text) &&
        Text == "real_launches")
      F->addFnAttr(OptOutAttribute);
  }
}

PreservedAnalyses NVPTXMarkLaunchesPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  markOptOuts(M);
  bool IsOn = OptimizeLaunches == cl::BOU_UNSET
                  ? IsOnByDefault
                  : OptimizeLaunches == cl::BOU_TRUE;
  if (IsOn && !RuntimePath.empty())
    for (Function &F : M)
      if (F.getCallingConv() == CallingConv::PTX_Kernel && !F.isDeclaration())
        F.addFnAttr(QueueAttribute);
  return PreservedAnalyses::all();
}

static bool hasWork(Module &M) {
  auto IsOn = [](Function &F) { return F.hasFnAttribute(QueueAttribute); };
  return M.getFunction(WaitName) ||
         (any_of(M, isLaunchFunction) && any_of(M, IsOn));
}

PreservedAnalyses NVPTXLaunchOptPass::run(Module &M,
                                          ModuleAnalysisManager &MAM) {
  if (!hasWork(M))
    return PreservedAnalyses::all();
  // What it knows of who touches each global is about to become false.
  PreservedAnalyses Kept = PreservedAnalyses::all();
  Kept.abandon<GlobalsAA>();
  MAM.invalidate(M, Kept);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();

  {
    Graph G(M, FAM, SmVersion);
    remarkOnLaunches(M, G);
    diagnoseWaits(M, G);
    if (any_of(G.kernels(), [](Kernel &K) { return K.isRoot(); })) {
      if (Error E = linkRuntime(M, RuntimePath))
        M.getContext().emitError("the launch optimiser has no runtime: " +
                                 toString(std::move(E)));
      else
        buildWorkers(M, G, FAM);
    }
  }
  poisonWaits(M);
  FAM.clear();
  GlobalDCEPass().run(M, MAM);
  return PreservedAnalyses::none();
}
