//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A worker has the bodies of one root's members, so that it needs the
/// registers of those kernels alone:
/// \code
///   worker(round) {
///     start_team(descriptor, round);
///     for (;;)
///       switch (next_step()) {
///       case 0: run_step(kernel0, body0); break;
///       ...
///       default: return;
///       }
///   }
/// \endcode
///
//===----------------------------------------------------------------------===//

#include "Workers.h"
#include "Arguments.h"
#include "Body.h"
#include "Editing.h"
#include "Habits.h"
#include "NVPTXUtilities.h"
#include "Operations.h"
#include "Reductions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include <map>

namespace llvm::nvptx_launch {

namespace {

struct Member {
  unsigned Id;
  Function *Body = nullptr;
  uint64_t FrameBytes = 0;
};

/// The numbers of a WorkerDescriptor: traits, threads, shared and frame bytes.
using Needs = std::array<uint64_t, 4>;

class WorkerBuilder {
public:
  WorkerBuilder(Module &M, FunctionAnalysisManager &FAM)
      : M(M), FAM(FAM), B(M.getContext()) {}
  void run(Graph &G);

private:
  GlobalVariable *createGlobal(Type *Ty, bool IsConstant, const Twine &Name);
  Constant *getRecord(ArrayRef<Constant *> Pointers,
                      ArrayRef<uint64_t> Numbers);
  Constant *getGeneric(Constant *C);
  Constant *getDescriptor(Function &Entry);
  Constant *describeKernels();
  Needs findNeeds(Kernel &Root, ArrayRef<Kernel *> Family);
  Constant *createWorker(Kernel &Root, ArrayRef<Kernel *> Family, Needs N);
  void rewriteRoot(Kernel &Root, Constant *Worker);

  Module &M;
  FunctionAnalysisManager &FAM;
  IRBuilder<> B;
  MapVector<Kernel *, Member> Members;
  GlobalVariable *Table = nullptr;
};

} // namespace

GlobalVariable *WorkerBuilder::createGlobal(Type *Ty, bool IsConstant,
                                            const Twine &Name) {
  return new GlobalVariable(M, Ty, IsConstant, GlobalValue::InternalLinkage,
                            Constant::getNullValue(Ty), Name, nullptr,
                            GlobalValue::NotThreadLocal,
                            NVPTXAS::ADDRESS_SPACE_GLOBAL);
}

/// Both kinds of descriptor are pointers and then unsigned numbers.
Constant *WorkerBuilder::getRecord(ArrayRef<Constant *> Pointers,
                                   ArrayRef<uint64_t> Numbers) {
  SmallVector<Constant *> Fields(Pointers);
  for (uint64_t Number : Numbers)
    Fields.push_back(B.getInt32(Number));
  return ConstantStruct::getAnon(Fields);
}

Constant *WorkerBuilder::getGeneric(Constant *C) {
  return ConstantExpr::getAddrSpaceCast(C, B.getPtrTy());
}

Constant *WorkerBuilder::getDescriptor(Function &Entry) {
  auto *Found =
      find_if(Members, [&](auto &P) { return P.first->Entry == &Entry; });
  return getGeneric(cast<Constant>(B.CreateConstInBoundsGEP2_32(
      Table->getValueType(), Table, 0, Found->second.Id)));
}

Constant *WorkerBuilder::describeKernels() {
  SmallVector<Constant *> Records;
  for (auto [K, Info] : Members)
    Records.push_back(getRecord(
        K->Entry,
        {Info.Id, K->has(RealOnly) ? RealOnly | Launches : K->Traits,
         ArgumentLayout(*K->Entry).Size,
         std::min<uint64_t>(getOverallMaxNTID(*K->Entry).value_or(MaxBlockSize),
                            MaxBlockSize),
         K->StaticShared, Info.FrameBytes}));
  return ConstantArray::get(
      ArrayType::get(Records.front()->getType(), Records.size()), Records);
}

/// Returns the product of some operands of a launch, or 0 if it is not
/// constant.
static uint64_t getProduct(CallBase &Launch, unsigned First, unsigned Count) {
  uint64_t Product = 1;
  for (Value *V : make_range(Launch.arg_begin() + First,
                             Launch.arg_begin() + First + Count))
    Product *= isa<ConstantInt>(V) ? cast<ConstantInt>(V)->getZExtValue() : 0;
  return Product;
}

Needs WorkerBuilder::findNeeds(Kernel &Root, ArrayRef<Kernel *> Family) {
  uint64_t Traits = 0, Threads = 0, Shared = 0, FrameBytes = 0;
  bool HasWarpWork = false, HasBlockWork = false;
  SmallVector<Kernel::Edge> Edges = Root.Edges;
  for (Kernel *K : Family) {
    if (K->has(RealOnly))
      continue;
    append_range(Edges, K->Edges);
    HasWarpWork |= !K->has(ByBlock);
    HasBlockWork |= K->has(ByBlock) && !K->has(Launches);
    if (K->has(HasDynamicShared))
      Traits |= GivesDynamicShared;
    Shared = std::max(Shared, K->StaticShared);
    FrameBytes = std::max(FrameBytes, Members[K].FrameBytes);
  }
  for (auto [Launch, Child] : Edges) {
    if (Child->has(RealOnly) || !Child->has(ByBlock))
      continue;
    Threads = std::max(Threads, getProduct(*Launch, BlockOperand, 3));
    if (Child->has(Launches) &&
        getProduct(*Launch, StreamOperand, 1) != TailStream)
      Traits |= Branches;
  }
  if (HasWarpWork && !HasBlockWork && !(Traits & Branches))
    Traits |= AnyTeamSize;
  return {Traits, std::min<uint64_t>(Threads, MaxBlockSize), Shared,
          FrameBytes};
}

Constant *WorkerBuilder::createWorker(Kernel &Root, ArrayRef<Kernel *> Family,
                                      Needs N) {
  Function *Worker = createKernelLike(*Root.Entry, B.getInt64Ty(),
                                      "__nv_worker_" + Root.Entry->getName());
  // With 64 registers a team can have 1024 threads, as a block that waits may.
  if (any_of(Family, [](Kernel *K) { return K->has(Waits); }) ||
      none_of(Family, [](Kernel *K) { return K->IsDemanding; }))
    Worker->addFnAttr("nvvm.maxnreg", "64");

  GlobalVariable *Cache = createGlobal(
      ArrayType::get(B.getInt32Ty(), sizeof(WorkerCache) / sizeof(uint32_t)),
      /*IsConstant=*/false, "__nv_launch_cache");
  Constant *Record =
      getRecord({Worker, getGeneric(Table), getGeneric(Cache)}, N);
  GlobalVariable *Descriptor = createGlobal(
      Record->getType(), /*IsConstant=*/true, "__nv_launch_worker");
  Descriptor->setInitializer(Record);

  auto AddBlock = [&] {
    return BasicBlock::Create(M.getContext(), "", Worker);
  };
  BasicBlock *Start = AddBlock(), *Next = AddBlock(), *Leave = AddBlock();
  B.SetInsertPoint(Start);
  callHook(B, "start_team", {getGeneric(Descriptor), Worker->getArg(0)});
  B.CreateBr(Next);
  B.SetInsertPoint(Leave);
  B.CreateRetVoid();
  B.SetInsertPoint(Next);
  SwitchInst *Switch =
      B.CreateSwitch(callHook(B, "next_step", getGeneric(Descriptor)), Leave);
  for (Kernel *K : Family) {
    if (K->has(RealOnly))
      continue;
    B.SetInsertPoint(AddBlock());
    Switch->addCase(B.getInt32(Members[K].Id), B.GetInsertBlock());
    callHook(B, "run_step", {getDescriptor(*K->Entry), Members[K].Body});
    B.CreateBr(Next);
  }
  inlineHooks(*Worker, FAM);
  useReductions(*Worker);
  return getGeneric(Descriptor);
}

/// Inlined launches must not cost a root its occupancy, or its largest blocks.
static void limitRegisters(Kernel &Root) {
  constexpr unsigned TinyKernel = 150;
  Function &F = *Root.Entry;
  if (Root.IsDemanding || getMaxNReg(F) || getOverallMaxNTID(F))
    return;
  bool IsTiny =
      !Root.has(Loops) && Root.Flat->getInstructionCount() < TinyKernel;
  F.addFnAttr("nvvm.maxnreg", IsTiny ? "32" : "64");
}

void WorkerBuilder::rewriteRoot(Kernel &Root, Constant *Worker) {
  Function &F = *copyFunction(*Root.Flat);
  if (Root.has(Waits)) {
    F.deleteBody();
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", &F));
    B.SetInsertPoint(B.CreateRetVoid());
    SmallVector<Value *> Values(make_pointer_range(F.args()));
    callHook(B, "hand_over",
             {getDescriptor(*Root.Entry), packArguments(B, F, Values), Worker});
  } else {
    limitRegisters(Root);
    keepRegisterLimit(M, Root.IsDemanding);
    Type *Ty =
        ArrayType::get(B.getInt32Ty(), RootThreadBytes / sizeof(uint32_t));
    AllocaInst *Thread = createVariable(F, Ty);
    IRBuilder<>(Thread->getNextNode())
        .CreateStore(Constant::getNullValue(Ty), Thread);
    lowerMarkers(F, [&](Function &Child) { return getDescriptor(Child); },
                 Root.IsDemanding ? "from_root_apart" : "from_root",
                 {Worker, B.getInt32(findHabits(Root)), Thread});
  }
  inlineHooks(F, FAM);
  moveBody(F, *Root.Entry, FAM);
}

void WorkerBuilder::run(Graph &G) {
  auto Roots =
      make_filter_range(G.kernels(), [](Kernel &K) { return K.isRoot(); });
  for (Kernel &Root : Roots)
    for (Kernel *K : Graph::getMembers(Root))
      Members.insert({K, {unsigned(Members.size())}});
  if (Members.empty())
    return;

  // Launches need all of a descriptor but its frame size, which bodies decide.
  Constant *Records = describeKernels();
  Table = createGlobal(Records->getType(), /*IsConstant=*/true,
                       "__nv_launch_kernels");
  Table->setInitializer(Records);
  for (auto &[K, Info] : Members) {
    if (K->has(RealOnly))
      continue;
    Info.Body = createBody(
        *K, [&](Function &Child) { return getDescriptor(Child); },
        G.getSmVersion(), FAM);
    if (K->has(Waits))
      Info.FrameBytes = splitAtSuspensions(*Info.Body, FAM);
  }
  Table->setInitializer(describeKernels());

  std::map<std::pair<SmallVector<Kernel *, 0>, Needs>, Constant *> Workers;
  for (Kernel &Root : Roots) {
    SmallVector<Kernel *, 0> Family = Graph::getMembers(Root).takeVector();
    sort(Family,
         [&](Kernel *L, Kernel *R) { return Members[L].Id < Members[R].Id; });
    Needs N = findNeeds(Root, Family);
    Constant *&Worker = Workers[{Family, N}];
    if (!Worker)
      Worker = createWorker(Root, Family, N);
    rewriteRoot(Root, Worker);
  }
}

void buildWorkers(Module &M, Graph &G, FunctionAnalysisManager &FAM) {
  WorkerBuilder(M, FAM).run(G);
}

} // namespace llvm::nvptx_launch
