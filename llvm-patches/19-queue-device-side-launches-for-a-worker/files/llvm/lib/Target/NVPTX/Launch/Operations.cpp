//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Classifies calls by their intrinsic, their assembly or their callee's name.
///
//===----------------------------------------------------------------------===//

#include "Operations.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/NVPTXSymbols.h"
#include "llvm/Support/Regex.h"

namespace llvm::nvptx_launch {

static constexpr StringLiteral RuntimePrefix = "__cudaCDP2";
static constexpr StringLiteral RegisterPrefix = "llvm.nvvm.read.ptx.sreg.";
static constexpr StringLiteral IndexRegisters[] = {"tid", "ntid", "ctaid",
                                                   "nctaid"};

static StringRef getCalleeName(const CallBase &Call) {
  return Call.getCalledOperand()->getName();
}

static bool startsWithAny(StringRef Name, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

static Operation classifyIntrinsic(const CallBase &Call) {
  StringRef Name = getCalleeName(Call);
  if (Name.consume_front(RegisterPrefix)) {
    auto [Register, Part] = Name.split('.');
    if (is_contained(IndexRegisters, Register) && Part != "w")
      return Operation::Index;
    return startsWithAny(Name, {"lane", "warp", "nwarpid", "smid", "nsmid",
                                "clock", "globaltimer"})
               ? Operation::None
               : Operation::Foreign;
  }
  if (!Name.consume_front("llvm.nvvm."))
    return Operation::None;

  if (startsWithAny(Name, {"barrier.cta.sync.", "barrier.cta.red."}) &&
      Name.ends_with(".all")) {
    auto *Id = dyn_cast<Constant>(Call.getArgOperand(0));
    return Id && Id->isNullValue() ? Operation::Barrier : Operation::Foreign;
  }
  if (startsWithAny(Name, {"shfl.sync.", "match.", "redux.", "elect.",
                           "bar.warp.sync"}) ||
      (Name.starts_with("vote.") && Name.ends_with(".sync")))
    return Operation::WarpSync;
  // Textures and uniform loads have caches that only a real launch clears.
  return startsWithAny(Name, {"bar", "mbarrier", "cp.async.bulk", "exit",
                              "cluster", "getctarank", "griddepcontrol", "mapa",
                              "is_explicit_cluster", "ldu", "setmaxnreg",
                              "suld", "tcgen05", "tex.", "tld4", "wgmma"})
             ? Operation::Foreign
             : Operation::None;
}

/// Returns the argument that is the mask, for assembly with a single shuffle.
static std::optional<unsigned> findShuffleMask(const CallBase &Call) {
  static const Regex Shuffle("shfl\\.sync[^;]*,[[:space:]]*\\$([0-9]+) *;");
  auto *Asm = cast<InlineAsm>(Call.getCalledOperand());
  StringRef Text = Asm->getAsmString();
  SmallVector<StringRef, 2> Groups;
  unsigned Number = 0;
  if (Text.count(".sync") != 1 || !Shuffle.match(Text, &Groups) ||
      Groups[1].getAsInteger(10, Number))
    return std::nullopt;
  unsigned Outputs = count_if(Asm->ParseConstraints(), [](const auto &C) {
    return C.Type == InlineAsm::isOutput;
  });
  // An immediate operand cannot take the mask that the runtime computes.
  if (Number < Outputs || Number - Outputs >= Call.arg_size() ||
      Asm->ParseConstraints()[Number].Codes.front() != "r")
    return std::nullopt;
  return Number - Outputs;
}

static Operation classifyAssembly(const CallBase &Call) {
  static const Regex Dependent(
      "%(n?tid|n?ctaid|gridid|envreg|n?cluster|is_explicit|[a-z]+_smem_size)|"
      "(^|[^[:alnum:]_.%])(bar|barrier|mbarrier|call|exit|ret|griddepcontrol|"
      "ldu|mapa|getctarank|setmaxnreg|suld|tcgen05|tex|tld4|wgmma)[.;[:space:]]"
      "|"
      "\\.nc[.[:space:]]|\\.bulk|(^|[;{[:space:]])\\.shared[[:space:]]");
  static const Regex Masked("(shfl|vote|match|redux|elect)\\.[a-z.]*sync");
  StringRef Text = cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  if (Dependent.match(Text))
    return Operation::Foreign;
  if (!Masked.match(Text))
    return Operation::None;
  return findShuffleMask(Call) ? Operation::WarpSync : Operation::Foreign;
}

static Operation classifyExternal(StringRef Name) {
  if (Name == WaitName)
    return Operation::Wait;
  if (is_contained({LaunchMarker, StreamMarker}, Name) || isSystemCall(Name))
    return Operation::None;
  Name.consume_back("_ptsz");
  if (Name == "cudaLaunchDevice" || Name == "cudaLaunchDeviceV2")
    return Operation::Launch;
  if (!Name.consume_front(RuntimePrefix))
    return Operation::Foreign;
  return StringSwitch<Operation>(Name)
      .StartsWith("GetParameterBuffer", Operation::GetBuffer)
      .StartsWith("LaunchDevice", Operation::Launch)
      .Case("StreamCreateWithFlags", Operation::CreateStream)
      .Case("EventCreateWithFlags", Operation::CreateEvent)
      .Cases({"EventRecord", "StreamWaitEvent"}, Operation::UseEvent)
      .EndsWith("Destroy", Operation::Destroy)
      .Case("Memcpy3DAsync", Operation::Foreign)
      .StartsWith("Mem", Operation::Transfer)
      .Case("GetLastError", Operation::TakeError)
      .Case("PeekAtLastError", Operation::PeekError)
      .StartsWith("GetError", Operation::None)
      .Default(Operation::Query);
}

Function *getDefinedCallee(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  Function *F = Call ? Call->getCalledFunction() : nullptr;
  return F && !F->isDeclaration() && !F->isInterposable() ? F : nullptr;
}

Operation classify(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || getDefinedCallee(I))
    return Operation::None;
  if (Call->isInlineAsm())
    return classifyAssembly(*Call);
  Function *Callee = Call->getCalledFunction();
  if (!Callee)
    return Operation::Foreign;
  return Callee->isIntrinsic() ? classifyIntrinsic(*Call)
                               : classifyExternal(Callee->getName());
}

bool isLaunchFunction(const Function &F) {
  return F.isDeclaration() &&
         classifyExternal(F.getName()) == Operation::Launch;
}

bool callsUndefined(const Instruction &I) {
  if (classify(I) != Operation::Foreign)
    return false;
  Function *Callee = cast<CallBase>(I).getCalledFunction();
  return Callee && !Callee->isIntrinsic() &&
         !isDeviceRuntime(Callee->getName());
}

SmallVector<CallBase *> findOperations(Function &F, Operation Kind) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (classify(I) == Kind)
      Calls.push_back(cast<CallBase>(&I));
  return Calls;
}

SmallVector<CallBase *> findCalls(Function &F, StringRef Callee) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (getCalleeName(*Call) == Callee)
        Calls.push_back(Call);
  return Calls;
}

std::string getSourceName(const Function &F) {
  // Clang gives a static kernel a suffix that makes it unique.
  return demangle(F.getName().split("__intern__").first);
}

std::string describeUse(const CallBase &Call) {
  if (Call.isInlineAsm())
    return "uses inline assembly that depends on its grid";
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return "calls a function through a pointer";
  StringRef Name = Callee->getName();
  if (Name.consume_front(RuntimePrefix))
    return ("uses cuda" + Name.split('_').first).str();
  if (Callee->isIntrinsic())
    return ("uses " + Name).str();
  return "uses " + getSourceName(*Callee) +
         (getDefinedCallee(Call) ? ", which is recursive or too large to inline"
                                 : ", which is defined elsewhere");
}

unsigned getIndexWord(const CallBase &Index) {
  auto [Register, Part] =
      getCalleeName(Index).drop_front(RegisterPrefix.size()).split('.');
  return (find(IndexRegisters, Register) - IndexRegisters) * 3 + Part[0] - 'x';
}

bool readsArgument(const Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  auto *Source =
      Load ? dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand()))
           : nullptr;
  return Source && Source->hasByValAttr() && Source->onlyReadsMemory();
}

bool keepsUniformity(const Instruction &I) {
  if (classify(I) == Operation::Index)
    return !getCalleeName(cast<CallBase>(I))
                .drop_front(RegisterPrefix.size())
                .starts_with("tid.");
  return readsArgument(I) || isa<MinMaxIntrinsic>(I) ||
         !(I.mayReadFromMemory() || isa<AllocaInst, CallBase, PHINode>(I));
}

Use &getLaneMask(CallBase &WarpSync) {
  return WarpSync.getArgOperandUse(
      WarpSync.isInlineAsm()
          ? *findShuffleMask(WarpSync)
          : getCalleeName(WarpSync).starts_with("llvm.nvvm.redux."));
}

bool hasPerThreadDefault(const CallBase &Call) {
  return getCalleeName(Call).ends_with("_ptsz");
}

bool isLegacyRuntime(const CallBase &Call) {
  return !getCalleeName(Call).starts_with(RuntimePrefix);
}

bool isSharedVariable(const Value *V) {
  auto *GV = dyn_cast<GlobalVariable>(V);
  return GV && GV->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
}

bool isBlockPrivate(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return all_of(Objects, [](const Value *Object) {
    return isa<AllocaInst>(Object) || isSharedVariable(Object);
  });
}

void collectSharedVariables(const User &U,
                            SetVector<GlobalVariable *> &Variables) {
  for (Value *Operand : U.operands())
    if (isSharedVariable(Operand))
      Variables.insert(cast<GlobalVariable>(Operand));
    else if (isa<ConstantExpr, ConstantAggregate>(Operand))
      collectSharedVariables(*cast<User>(Operand), Variables);
}

} // namespace llvm::nvptx_launch
