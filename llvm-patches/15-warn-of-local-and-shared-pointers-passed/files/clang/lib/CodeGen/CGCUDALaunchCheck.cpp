//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds pointers to local or shared memory among a launch's arguments.
///
/// The check works on a copy of the module, the same at every optimisation
/// level. Inlining small functions and promoting variables there lets it see
/// through assignments, references, constructors and launch helpers.
///
//===----------------------------------------------------------------------===//

#include "CGCUDALaunchCheck.h"
#include "CGCUDADeviceLaunch.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticCategories.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace clang::CodeGen::device_launch;

/// How many calls away from a launch a pointer is followed.
static constexpr unsigned MaxCallDepth = 3;
/// The size in instructions of a constructor or accessor worth inlining.
static constexpr unsigned SmallFunction = 64;
/// The size at which nothing more is inlined into a function.
static constexpr unsigned LargeFunction = 10000;

namespace {
enum class Memory { Local, Shared };
} // namespace

static bool isStub(const Function &F) { return F.hasFnAttribute(StubAttr); }

static SmallVector<CallBase *> getDirectCalls(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->getCalledFunction())
      Calls.push_back(Call);
  return Calls;
}

/// Returns the functions that launch, or that call ones that do.
static SetVector<Function *> findLaunchers(Module &M) {
  SetVector<Function *> Found;
  for (Function &F : make_filter_range(M, isStub))
    Found.insert(&F);
  for (unsigned Depth = 0; Depth <= MaxCallDepth; ++Depth)
    for (Function *F : to_vector(Found))
      for (Use &U : F->uses())
        if (auto *Call = dyn_cast<CallBase>(U.getUser());
            Call && Call->isCallee(&U))
          Found.insert(Call->getFunction());
  Found.remove_if([](Function *F) { return isStub(*F); });
  return Found;
}

static void flatten(Function &F, const SetVector<Function *> &Launchers) {
  unsigned Size = F.getInstructionCount();
  for (unsigned Depth = 0; Depth != MaxCallDepth; ++Depth) {
    for (CallBase *Call : getDirectCalls(F)) {
      Function *Callee = Call->getCalledFunction();
      if (Callee == &F || Callee->isDeclaration() || isStub(*Callee) ||
          Size > LargeFunction)
        continue;
      unsigned CalleeSize = Callee->getInstructionCount();
      InlineFunctionInfo Info;
      if ((CalleeSize <= SmallFunction || Launchers.contains(Callee)) &&
          InlineFunction(*Call, Info).isSuccess())
        Size += CalleeSize;
    }
  }

  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
}

/// Returns the memory of the parent that \p Pointer may point into.
static std::optional<Memory> findTarget(const Value *Pointer) {
  if (!Pointer->getType()->isPointerTy())
    return std::nullopt;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  for (const Value *Object : Objects) {
    const auto *Param = dyn_cast<Argument>(Object);
    if (isa<AllocaInst>(Object) || (Param && Param->hasByValAttr()))
      return Memory::Local;
    if (Object->getType()->getPointerAddressSpace() ==
        NVPTXAS::ADDRESS_SPACE_SHARED)
      return Memory::Shared;
  }
  return std::nullopt;
}

/// Whether \p I writes over what \p Store wrote.
static bool overwrites(const Instruction &I, const StoreInst &Store) {
  if (!isa<StoreInst, MemIntrinsic>(I))
    return false;
  MemoryLocation Written =
      isa<StoreInst>(I) ? MemoryLocation::get(&I)
                        : MemoryLocation::getForDest(cast<MemIntrinsic>(&I));
  std::optional<int64_t> Offset =
      Store.getPointerOperand()->getPointerOffsetFrom(Written.Ptr,
                                                      I.getDataLayout());
  return Offset && *Offset >= 0 && Written.Size.hasValue() &&
         static_cast<uint64_t>(*Offset) < Written.Size.getValue();
}

/// Whether \p Reader may see what \p Store wrote.
static bool lastsUntil(const StoreInst &Store, const Instruction &Reader) {
  SetVector<const Instruction *> Starts;
  Starts.insert(Store.getNextNode());
  for (unsigned Index = 0; Index != Starts.size(); ++Index)
    for (const Instruction *I = Starts[Index]; I && !overwrites(*I, Store);
         I = I->getNextNode()) {
      if (I == &Reader)
        return true;
      if (I->isTerminator())
        for (const BasicBlock *Next : successors(I))
          Starts.insert(&Next->front());
    }
  return false;
}

/// Does as findTarget() for the pointers in a local variable that \p Launch
/// copies.
static std::optional<Memory> findTargetInside(const Value *Aggregate,
                                              const Instruction &Launch) {
  // Each is an address in a variable, and what reads that variable.
  SetVector<std::pair<const Value *, const Instruction *>> Parts;
  if (isa<AllocaInst>(Aggregate))
    Parts.insert({Aggregate, &Launch});
  for (unsigned I = 0; I != Parts.size(); ++I) {
    auto [Part, Reader] = Parts[I];
    for (const User *U : Part->users()) {
      const auto *Store = dyn_cast<StoreInst>(U);
      const auto *Copy = dyn_cast<MemCpyInst>(U);
      if (isa<GetElementPtrInst>(U))
        Parts.insert({U, Reader});
      else if (Store && Store->getPointerOperand() == Part) {
        if (std::optional<Memory> Target = findTarget(Store->getValueOperand());
            Target && lastsUntil(*Store, *Reader))
          return Target;
      } else if (Copy && Copy->getRawDest() == Part) {
        // A partial copy may leave the pointer behind.
        const auto *Source = dyn_cast<AllocaInst>(Copy->getRawSource());
        std::optional<APInt> Length = Copy->getLengthInBytes();
        if (Source && Length &&
            Source->getAllocationSize(Source->getDataLayout()) ==
                TypeSize::getFixed(Length->getZExtValue()))
          Parts.insert({Source, Copy});
      }
    }
  }
  return std::nullopt;
}

void clang::CodeGen::checkDeviceLaunchArguments(const llvm::Module &M,
                                                DiagnosticsEngine &Diags) {
  if (none_of(M, isStub) || Diags.hasErrorOccurred())
    return;
  unsigned Warning = Diags.getDiagnosticIDs()->getCustomDiagID(
      {diag::Severity::Warning,
       "argument points into the parent's %select{local|shared}0 memory, "
       "which the launched kernel cannot access",
       DiagnosticIDs::CLASS_WARNING, /*ShowInSystemHeader=*/false,
       /*ShowInSystemMacro=*/true, diag::Group::Dangling});

  std::unique_ptr<llvm::Module> Copy = CloneModule(M);
  StripDebugInfo(*Copy);
  SetVector<Function *> Launchers = findLaunchers(*Copy);
  DenseSet<uint64_t> Reported;
  for (Function *F : Launchers) {
    flatten(*F, Launchers);
    for (CallBase *Call : getDirectCalls(*F)) {
      const MDNode *Locations = Call->getMetadata("srcloc");
      if (!isStub(*Call->getCalledFunction()) || !Locations)
        continue;
      for (unsigned I = FirstArg; I != Call->arg_size(); ++I) {
        const llvm::Value *Arg = Call->getArgOperand(I);
        std::optional<Memory> Target = Call->isByValArgument(I)
                                           ? findTargetInside(Arg, *Call)
                                           : findTarget(Arg);
        uint64_t Location =
            mdconst::extract<ConstantInt>(Locations->getOperand(I))
                ->getZExtValue();
        if (Target && Reported.insert(Location).second)
          Diags.Report(SourceLocation::getFromRawEncoding(Location), Warning)
              << static_cast<unsigned>(*Target);
      }
    }
  }
}
