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

namespace {
/// A pointer into the parent's memory, in a local variable.
struct Field {
  /// None if it is at an index that varies.
  std::optional<int64_t> Offset;
  Memory Target;

  bool operator==(const Field &Other) const {
    return Offset == Other.Offset && Target == Other.Target;
  }
};

/// What each instruction that has been looked at reads.
using FieldsByReader = DenseMap<const Instruction *, SmallVector<Field>>;
} // namespace

static std::optional<MemoryLocation> getWritten(const Instruction &I) {
  if (const auto *Bytes = dyn_cast<MemIntrinsic>(&I))
    return MemoryLocation::getForDest(Bytes);
  return isa<StoreInst>(I) ? MemoryLocation::getOrNone(&I) : std::nullopt;
}

/// Whether \p Reader may see \p F of \p Variable as \p Writer left it.
static bool lasts(const AllocaInst &Variable, Field F,
                  const Instruction &Writer, const Instruction &Reader) {
  auto Overwrites = [&](const Instruction &I) {
    std::optional<MemoryLocation> Place = getWritten(I);
    if (!Place || !Place->Size.hasValue())
      return false;
    auto Start = Place->Ptr->getPointerOffsetFrom(&Variable, I.getDataLayout());
    // Two indices that vary are taken to be the same.
    if (!F.Offset)
      return !Start && getUnderlyingObject(Place->Ptr) == &Variable;
    return Start &&
           static_cast<uint64_t>(*F.Offset - *Start) < Place->Size.getValue();
  };
  SetVector<const Instruction *> Starts;
  Starts.insert(Writer.getNextNode());
  for (unsigned Index = 0; Index != Starts.size(); ++Index)
    for (const Instruction *I = Starts[Index]; I && !Overwrites(*I);
         I = I->getNextNode()) {
      if (I == &Reader)
        return true;
      if (I->isTerminator())
        for (const BasicBlock *Next : successors(I))
          Starts.insert(&Next->front());
    }
  return false;
}

/// Returns what \p Reader may find in \p Aggregate, if that is a local
/// variable.
static SmallVector<Field> findFields(const Value *Aggregate,
                                     const Instruction &Reader,
                                     FieldsByReader &Known) {
  const auto *Variable = dyn_cast<AllocaInst>(Aggregate);
  SmallVector<Field> Found;
  if (!Variable || !Known.try_emplace(&Reader).second)
    return Known.lookup(&Reader);
  const DataLayout &DL = Reader.getDataLayout();
  for (const Instruction &I : instructions(Reader.getFunction())) {
    std::optional<MemoryLocation> Place = getWritten(I);
    if (!Place || getUnderlyingObject(Place->Ptr) != Variable)
      continue;
    SmallVector<Field> Written;
    if (const auto *Copy = dyn_cast<MemCpyInst>(&I))
      Written = findFields(Copy->getRawSource(), I, Known);
    else if (std::optional<Memory> Target =
                 isa<StoreInst>(I) ? findTarget(I.getOperand(0)) : std::nullopt)
      Written.push_back({0, *Target});
    auto Start = Place->Ptr->getPointerOffsetFrom(Variable, DL);
    for (auto [Offset, Target] : Written) {
      // A partial copy may leave the pointer behind.
      if (!Place->Size.hasValue() ||
          static_cast<uint64_t>(Offset.value_or(0)) >= Place->Size.getValue())
        continue;
      Field F = {Start && Offset ? std::optional(*Start + *Offset)
                                 : std::nullopt,
                 Target};
      if (!is_contained(Found, F) && lasts(*Variable, F, I, Reader))
        Found.push_back(F);
    }
  }
  return Known[&Reader] = Found;
}

static std::optional<Memory> findTargetInside(const Value *Aggregate,
                                              const Instruction &Launch) {
  FieldsByReader Known;
  SmallVector<Field> Fields = findFields(Aggregate, Launch, Known);
  return Fields.empty() ? std::nullopt : std::optional(Fields[0].Target);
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
