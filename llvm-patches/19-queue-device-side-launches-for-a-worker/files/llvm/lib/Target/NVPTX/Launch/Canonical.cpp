//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// \code
///   %buf = call ptr @cudaGetParameterBufferV2(@child, %grid, %block, %shared)
///   store ..., ptr %buf
///   call i32 @cudaLaunchDeviceV2(%buf, %stream)
/// \endcode
/// becomes
/// \code
///   %buf = alloca
///   store ..., ptr %buf
///   call i32 @nvptx.launch(@child, %grid.x, ..., %shared, %stream, %buf)
/// \endcode
/// Working from this pair covers both clang's stubs and launches written by
/// hand.
///
//===----------------------------------------------------------------------===//

#include "Canonical.h"
#include "Arguments.h"
#include "Editing.h"
#include "Operations.h"
#include "Streams.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXLaunchABI.h"

namespace llvm::nvptx_launch {

SmallVector<Function *, 1> findKernels(Value *V) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(V, Objects);
  SmallVector<Function *, 1> Kernels;
  for (const Value *Object : Objects) {
    auto *F = dyn_cast<Function>(const_cast<Value *>(Object));
    if (!F || F->getCallingConv() != CallingConv::PTX_Kernel)
      return {};
    Kernels.push_back(F);
  }
  return Kernels;
}

namespace {

class Canonicaliser {
public:
  Canonicaliser(Function &F, Hindrances &H)
      : F(F), H(H), B(F.getContext()),
        LastError(createVariable(F, B.getInt32Ty())),
        HasEvents(!findOperations(F, Operation::UseEvent).empty()) {}

  void rewriteCalls();

private:
  CallInst *emitMarker(StringRef Name, Type *Result, ArrayRef<Value *> Args);
  void emitLaunch(CallBase &Old, SmallVector<Value *> Args, Value *Buffer);
  void fuseLaunch(CallBase &Launch);
  void launchTransfer(CallBase &Transfer);
  void rewriteOther(CallBase &Call, Operation Kind);
  void noteStatus(Value *Status);

  Function &F;
  Hindrances &H;
  IRBuilder<> B;
  AllocaInst *LastError;
  bool HasEvents;
  /// The most that any launch reads of each parameter buffer.
  MapVector<CallBase *, uint64_t> BufferSizes;
};

} // namespace

CallInst *Canonicaliser::emitMarker(StringRef Name, Type *Result,
                                    ArrayRef<Value *> Args) {
  auto Types = map_to_vector(Args, [](Value *V) { return V->getType(); });
  CallInst *Call =
      B.CreateCall(F.getParent()->getOrInsertFunction(
                       Name, FunctionType::get(Result, Types, false)),
                   Args);
  Call->setConvergent();
  return Call;
}

void Canonicaliser::noteStatus(Value *Status) {
  Value *Before = B.CreateLoad(B.getInt32Ty(), LastError);
  B.CreateStore(B.CreateSelect(B.CreateIsNull(Status), Before, Status),
                LastError);
}

/// Replaces \p Old, whose last argument is a stream. \p Args come before that.
void Canonicaliser::emitLaunch(CallBase &Old, SmallVector<Value *> Args,
                               Value *Buffer) {
  B.SetInsertPoint(&Old);
  Value *Stream =
      B.CreatePtrToInt(Old.getArgOperand(Old.arg_size() - 1), B.getInt64Ty());
  auto Is = [&](StreamHandle Handle) {
    return B.CreateICmpEQ(Stream, B.getInt64(Handle));
  };
  // One stream for the whole block keeps every order that events can ask for.
  if (HasEvents)
    Stream = B.CreateSelect(B.CreateOr(Is(TailStream), Is(UnorderedStream)),
                            Stream, B.getInt64(BlockStream));
  else if (hasPerThreadDefault(Old))
    Stream = B.CreateSelect(Is(BlockStream), B.getInt64(ThreadStream), Stream);
  Args.append({Stream, Buffer});
  CallInst *Launch = emitMarker(LaunchMarker, B.getInt32Ty(), Args);
  Launch->addParamAttr(BufferOperand, Attribute::ReadOnly);
  noteStatus(Launch);
  replaceBy(Old, Launch);
}

void Canonicaliser::fuseLaunch(CallBase &Launch) {
  if (isLegacyRuntime(Launch))
    return H.obstruct("uses the device runtime of CUDA 11");
  // The plain pair gives the configuration with the launch.
  bool IsPlain = Launch.arg_size() > 2;
  if (IsPlain)
    H.object("uses cudaLaunchDevice");
  auto *Get = dyn_cast<CallBase>(Launch.getArgOperand(IsPlain));
  if (!Get || classify(*Get) != Operation::GetBuffer ||
      (Get->arg_size() == 2) != IsPlain)
    return H.obstruct("launches a parameter buffer of unknown origin");
  CallBase &Config = IsPlain ? Launch : *Get;

  SmallVector<Function *, 1> Kernels = findKernels(Config.getArgOperand(0));
  if (Kernels.empty())
    return H.obstruct("launches a kernel through a pointer");
  uint64_t Size = 0;
  for (Function *Kernel : Kernels) {
    ArgumentLayout Layout(*Kernel);
    if (Layout.IsOveraligned)
      return H.obstruct("passes an argument aligned to more than 16 bytes");
    Size = std::max(Size, Layout.Size);
  }

  B.SetInsertPoint(&Config);
  SmallVector<Value *> Args = {Config.getArgOperand(0)};
  for (unsigned Part = 0; Part != 6; ++Part) {
    Value *Dim3 = Config.getArgOperand(1 + IsPlain + Part / 3);
    Args.push_back(B.CreateLoad(
        B.getInt32Ty(),
        B.CreateConstInBoundsGEP1_32(B.getInt32Ty(), Dim3, Part % 3)));
  }
  Args.push_back(Config.getArgOperand(3 + IsPlain));
  emitLaunch(Launch, Args, Get);
  BufferSizes[Get] = std::max(BufferSizes[Get], Size);
}

/// Makes a copy or a fill a launch of a kernel that really does it.
void Canonicaliser::launchTransfer(CallBase &Transfer) {
  SmallVector<Value *> Values(drop_end(Transfer.args()));
  Function *Kernel =
      createKernelLike(F, Transfer.getFunctionType()->params().drop_back(),
                       "__nv_launch_transfer");
  for (Argument &Arg : Kernel->args())
    Kernel->addParamAttrs(
        Arg.getArgNo(), AttrBuilder(F.getContext(), Transfer.getParamAttributes(
                                                        Arg.getArgNo())));
  IRBuilder<> Inner(BasicBlock::Create(F.getContext(), "", Kernel));
  SmallVector<Value *> Forwarded(make_pointer_range(Kernel->args()));
  Forwarded.push_back(Constant::getNullValue(Inner.getPtrTy()));
  Inner.CreateCall(Transfer.getCalledFunction(), Forwarded)
      ->setAttributes(Transfer.getCalledFunction()->getAttributes());
  Inner.CreateRetVoid();

  B.SetInsertPoint(&Transfer);
  SmallVector<Value *> Args = {Kernel};
  Args.append(6, B.getInt32(1));
  Args.push_back(B.getInt32(0));
  emitLaunch(Transfer, Args, packArguments(B, *Kernel, Values));
}

void Canonicaliser::rewriteOther(CallBase &Call, Operation Kind) {
  using namespace PatternMatch;
  B.SetInsertPoint(&Call);
  Value *Result = B.getInt32(0);
  if (Kind == Operation::Query) {
    B.SetInsertPoint(Call.getNextNode());
    return noteStatus(&Call);
  }
  if (Kind == Operation::CreateStream) {
    if (!match(Call.getArgOperand(1), m_One()))
      H.object("creates a stream that may be blocking");
    B.CreateStore(B.CreateIntToPtr(emitMarker(StreamMarker, B.getInt64Ty(), {}),
                                   B.getPtrTy()),
                  Call.getArgOperand(0));
  } else if (Kind == Operation::CreateEvent) {
    H.object("uses events");
    B.CreateStore(B.CreateIntToPtr(B.getInt64(1), B.getPtrTy()),
                  Call.getArgOperand(0));
  } else if (Kind == Operation::UseEvent) {
    H.object("uses events");
  } else if (Kind == Operation::TakeError || Kind == Operation::PeekError) {
    Result = B.CreateLoad(B.getInt32Ty(), LastError);
    if (Kind == Operation::TakeError)
      B.CreateStore(B.getInt32(0), LastError);
  }
  replaceBy(Call, Result);
}

void Canonicaliser::rewriteCalls() {
  B.SetInsertPoint(LastError->getNextNode());
  B.CreateStore(B.getInt32(0), LastError);
  for (CallBase *Launch : findOperations(F, Operation::Launch))
    fuseLaunch(*Launch);
  for (auto [Get, Size] : BufferSizes)
    replaceBy(*Get, createArgumentBuffer(F, Size));
  if (!findOperations(F, Operation::GetBuffer).empty())
    H.obstruct("takes a parameter buffer that it may not launch");

  bool Waits = !findOperations(F, Operation::Wait).empty();
  for (CallBase *Transfer : findOperations(F, Operation::Transfer))
    if (Waits)
      launchTransfer(*Transfer);
    else
      H.obstruct(describeUse(*Transfer));

  for (Operation Kind :
       {Operation::CreateStream, Operation::CreateEvent, Operation::UseEvent,
        Operation::Destroy, Operation::TakeError, Operation::PeekError,
        Operation::Query})
    for (CallBase *Call : findOperations(F, Kind))
      rewriteOther(*Call, Kind);
}

void canonicalise(Function &F, Hindrances &H, FunctionAnalysisManager &FAM) {
  Canonicaliser(F, H).rewriteCalls();
  tidy(F, FAM);
  if (!simplifyStreams(F))
    H.obstruct("lets a stream leave its block");
}

} // namespace llvm::nvptx_launch
