//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A grid's launches are all queued or all real, and they are queued only if
/// every kernel below it can run in a worker. The exception is below a wait,
/// where there is no choice: a worker makes real launches of what it cannot
/// run.
///
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "Editing.h"
#include "Operations.h"
#include "Polling.h"
#include "Waits.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace llvm::nvptx_launch {

void addCallers(SetVector<Function *> &Functions) {
  for (size_t Index = 0; Index != Functions.size(); ++Index)
    for (Use &U : Functions[Index]->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U))
        Functions.insert(Call->getFunction());
}

void Graph::surveyFunctions() {
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      Operation Kind = classify(I);
      SetVector<GlobalVariable *> Shared;
      collectSharedVariables(I, Shared);
      if (Kind != Operation::None || !Shared.empty() ||
          I.hasMetadata(LLVMContext::MD_invariant_load))
        Dependent.insert(&F);
      if (Kind == Operation::Launch || Kind == Operation::Wait)
        Launching.insert(&F);
    }
  addCallers(Dependent);
  addCallers(Launching);

  CallGraph Calls(M);
  SmallPtrSet<CallGraphNode *, 16> Seen;
  for (auto &[F, Start] : Calls) {
    if (Seen.contains(Start.get()))
      continue;
    for (auto It = scc_begin(Start.get()); !It.isAtEnd(); ++It)
      for (CallGraphNode *Node : *It)
        if (Seen.insert(Node).second && It.hasCycle())
          Recursive.insert(Node->getFunction());
  }
}

Kernel &Graph::getKernel(Function &F) {
  std::unique_ptr<Kernel> &K = ByEntry[&F];
  if (!K) {
    K = std::make_unique<Kernel>();
    K->Entry = &F;
    Order.push_back(K.get());
  }
  return *K;
}

void Graph::flatten(Kernel &K) {
  // Unoptimised code hides constants and atomic operations in other functions.
  auto Wanted = [&](Function &F) {
    return !Recursive.contains(&F) &&
           (Dependent.contains(&F) || K.Entry->hasOptNone());
  };
  K.Flat = copyFunction(*K.Entry);
  inlineCalls(*K.Flat, Wanted);
  tidy(*K.Flat, FAM);
  // That may have resolved indirect calls.
  if (inlineCalls(*K.Flat, Wanted))
    tidy(*K.Flat, FAM);

  if (findOperations(*K.Flat, Operation::Wait).empty())
    return;
  dropTrailingWaits(*K.Flat, FAM);
  if (findOperations(*K.Flat, Operation::Wait).empty())
    moveBody(*copyFunction(*K.Flat), *K.Entry, FAM);
}

void Graph::layOutShared(Kernel &K, ArrayRef<GlobalVariable *> Variables) {
  const DataLayout &DL = M.getDataLayout();
  Align DynamicAlignment(RecordAlignment);
  for (GlobalVariable *GV : Variables) {
    Align Alignment = GV->getAlign().value_or(DL.getPreferredAlign(GV));
    if (Alignment > SharedAlignment)
      K.obstruct("has shared memory aligned to more than 128 bytes");
    if (GV->isDeclaration()) {
      K.Traits |= HasDynamicShared;
      DynamicAlignment = std::max(DynamicAlignment, Alignment);
      continue;
    }
    K.SharedOffsets[GV] = alignTo(K.StaticShared, Alignment);
    K.StaticShared =
        K.SharedOffsets[GV] + DL.getTypeAllocSize(GV->getValueType());
  }
  K.StaticShared = alignTo(K.StaticShared, DynamicAlignment);
  for (GlobalVariable *GV : Variables)
    if (GV->isDeclaration())
      K.SharedOffsets[GV] = K.StaticShared;
  if (K.has(Waits) && K.StaticShared > MaxShared)
    K.obstruct("has more than " + Twine(MaxShared >> 10) +
               " KiB of static shared memory");
}

/// Finds the traits and obstacles of the flat copy and of what it still calls.
void Graph::inspect(Kernel &K) {
  constexpr unsigned LongKernel = 400;
  SetVector<GlobalVariable *> Shared;
  SetVector<Function *> Functions;
  Functions.insert(K.Flat);
  bool HasArray = false;
  for (size_t Index = 0; Index != Functions.size(); ++Index) {
    Function &F = *Functions[Index];
    K.Polls |= mayPoll(F);
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
    FindFunctionBackedges(F, BackEdges);
    if (!BackEdges.empty())
      K.Traits |= Loops;

    for (Instruction &I : instructions(F)) {
      collectSharedVariables(I, Shared);
      Function *Callee = getDefinedCallee(I);
      if (Callee)
        Functions.insert(Callee);
      Operation Kind = classify(I);
      if (Kind == Operation::Foreign || Dependent.contains(Callee))
        K.obstruct(describeUse(cast<CallBase>(I)));
      K.CallsUndefined |= callsUndefined(I);
      if (auto *Variable = dyn_cast<AllocaInst>(&I)) {
        HasArray |= Variable->getAllocatedType()->isArrayTy();
        if (!Variable->isStaticAlloca())
          K.obstruct("allocates stack at run time");
      }
      if (Kind == Operation::Barrier)
        K.Traits |= HasBarriers | ByBlock;
      else if (Kind == Operation::WarpSync)
        K.Traits |= HasWarpOperations;
      else if (Kind == Operation::Launch)
        K.Traits |= Launches | ByBlock;
      else if (Kind == Operation::Wait)
        K.Traits |= Waits | Launches | ByBlock;
    }
  }

  bool IsLong =
      Functions.size() > 1 || K.Flat->getInstructionCount() > LongKernel;
  K.IsDemanding = IsLong || (HasArray && K.has(Loops));
  if (IsLong)
    K.Traits |= Loops;
  if (!Shared.empty())
    K.Traits |= ByBlock;
  layOutShared(K, Shared.getArrayRef());
}

void Graph::analyse(Kernel &K) {
  Function &F = *K.Entry;
  if (F.isDeclaration() || F.isInterposable())
    return K.obstruct("is defined elsewhere");
  if (F.hasFnAttribute(OptOutAttribute))
    K.obstruct("has opted out");
  if (SmVersion < 70)
    K.obstruct("is compiled for a GPU older than sm_70");
  if (F.hasFnAttribute("nvvm.cluster_dim") || F.hasFnAttribute("nvvm.reqntid"))
    K.obstruct("has a fixed cluster or block size");
  if (!F.hasFnAttribute(QueueAttribute))
    K.object("is compiled with the optimiser off");

  flatten(K);
  Hindrances Own = K;
  inspect(K);
  // What is wrong with a launch says more than the calls that make it up.
  canonicalise(*K.Flat, Own, FAM);
  Own.obstruct(K.Obstacle);
  static_cast<Hindrances &>(K) = Own;
  if (K.Polls)
    K.obstruct("may poll memory");

  for (CallBase *Launch : findCalls(*K.Flat, LaunchMarker)) {
    SmallVector<Function *, 1> Children =
        findKernels(Launch->getArgOperand(KernelOperand));
    if (Children.empty())
      K.obstruct("launches a kernel through a pointer");
    for (Function *Child : Children) {
      K.Edges.push_back({Launch, &getKernel(*Child)});
      if (Child->isDeclaration())
        K.object("launches a kernel that is defined elsewhere");
      else if (Child->getDenormalModeF32Raw() != F.getDenormalModeF32Raw())
        K.obstruct("launches a kernel with other floating-point options");
    }
  }
}

/// Returns \p Start and what is below it, not looking below any that \p Stops.
static SetVector<Kernel *> collect(ArrayRef<Kernel *> Start,
                                   function_ref<bool(Kernel &)> Stops) {
  SetVector<Kernel *> Found(Start.begin(), Start.end());
  for (size_t Index = 0; Index != Found.size(); ++Index)
    if (!Stops(*Found[Index]))
      for (Kernel::Edge E : Found[Index]->Edges)
        Found.insert(E.Child);
  return Found;
}

SetVector<Kernel *> Graph::getMembers(Kernel &Root) {
  auto Start = map_to_vector(Root.Edges, [](auto E) { return E.Child; });
  if (Root.has(Waits))
    Start.push_back(&Root);
  return collect(Start, [](Kernel &K) { return K.has(RealOnly); });
}

void Graph::decide(Kernel &K) {
  auto Blame = [&](Kernel &Cause, const std::string &Why) {
    if (K.WhyReal.empty() && !Why.empty())
      K.WhyReal = "'" + getSourceName(*Cause.Entry) + "' " + Why;
  };
  auto IsWaiting = [](Kernel &Other) { return Other.has(Waits); };
  SetVector<Kernel *> Below = collect({&K}, IsWaiting);
  bool LeadsToWait = any_of(make_pointee_range(Below), IsWaiting);
  for (Kernel *Other : Below) {
    Blame(*Other, Other->Obstacle);
    if (!LeadsToWait)
      Blame(*Other, Other->Objection);
  }
  // A grid that spins may leave no room for a worker's large blocks.
  for (Kernel *Above : Order)
    if (!LeadsToWait && Above->Polls &&
        collect({Above}, IsWaiting).contains(&K))
      Blame(*Above, "may poll memory for it");
}

Graph::Graph(Module &M, FunctionAnalysisManager &FAM, unsigned SmVersion)
    : M(M), FAM(FAM), SmVersion(SmVersion) {
  surveyFunctions();
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel && Launching.contains(&F))
      getKernel(F);
  for (size_t Index = 0; Index != Order.size(); ++Index) {
    Kernel &K = *Order[Index];
    analyse(K);
    if (!K.Obstacle.empty())
      K.Traits |= RealOnly;
  }
  for (Kernel *K : Order)
    if (K->has(Launches))
      decide(*K);
}

Graph::~Graph() {
  for (Kernel *K : Order)
    if (K->Flat)
      eraseFunction(*K->Flat, FAM);
  for (StringRef Name : {LaunchMarker, StreamMarker})
    if (Function *Marker = M.getFunction(Name))
      eraseFunction(*Marker, FAM);
}

} // namespace llvm::nvptx_launch
