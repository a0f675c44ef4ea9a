//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits `kernel<<<grid, block, shared, stream>>>(args...)` in device code as
/// one call to a device stub, of which there is one per kernel signature:
///
/// \code
///   static void stub(void *kernel, dim3 grid, dim3 block, size_t shared,
///                    cudaStream_t stream, Args... args) {
///     if (void *buf = cudaGetParameterBufferV2(kernel, grid, block, shared)) {
///       // Store each of args where the kernel reads it.
///       cudaLaunchDeviceV2(buf, stream);
///     }
///   }
/// \endcode
///
/// Every operand is evaluated before the buffer is taken, so an operand may
/// itself launch. The layout comes from the IR parameters, as it does when the
/// backend declares the kernel, and not from the source types.
///
//===----------------------------------------------------------------------===//

#include "CGCUDADeviceLaunch.h"
#include "CGCUDARuntime.h"
#include "CGCXXABI.h"
#include "CodeGenFunction.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"

using namespace clang;
using namespace CodeGen;
using namespace device_launch;

static llvm::cl::opt<bool> PlainLaunch(
    "cuda-plain-device-launch", llvm::cl::Hidden,
    llvm::cl::desc("Launch with cudaGetParameterBuffer and cudaLaunchDevice"));

/// The device runtime aligns every parameter buffer like this.
static constexpr uint64_t BufferAlign = 64;

/// Parameters aligned to at most this have the same offset on every GPU.
static constexpr uint64_t PortableAlign = 16;

/// The most bytes of parameters that any GPU takes.
static constexpr unsigned MostParamBytes = 32764;

namespace {

/// The pair of device runtime functions that a stub calls.
struct EntryPoints {
  const FunctionDecl *GetBuffer = nullptr;
  const FunctionDecl *Launch = nullptr;
  bool IsV2 = false;

  explicit operator bool() const { return GetBuffer && Launch; }
};

/// A kernel parameter as PTX declares it.
struct Param {
  llvm::Argument *Arg;
  uint64_t Size;
  llvm::Align Alignment;
};

/// Emits the body of a device stub.
class StubBuilder {
public:
  StubBuilder(CodeGenModule &CGM, llvm::Function &Stub, SourceLocation Loc);
  void emit(const EntryPoints &Entry);

private:
  uint64_t getPlainSize();
  llvm::Value *emitBankOffset();
  SmallVector<llvm::Value *> emitOffsets(llvm::Value *BankOffset);
  void emitStore(const Param &P, llvm::Value *Address);
  llvm::Value *emitCall(const FunctionDecl *FD, ArrayRef<llvm::Value *> Args);

  CodeGenModule &CGM;
  llvm::Function &Stub;
  SourceLocation Loc;
  llvm::IRBuilder<> B;
  SmallVector<Param> Params;
};

} // namespace

template <unsigned N>
static DiagnosticBuilder reportError(CodeGenModule &CGM, SourceLocation Loc,
                                     const char (&Format)[N]) {
  DiagnosticsEngine &Diags = CGM.getDiags();
  return Diags.Report(Loc,
                      Diags.getCustomDiagID(DiagnosticsEngine::Error, Format));
}

/// Returns the target as `__CUDA_ARCH__` gives it, or 0 if there is none.
static unsigned getTargetArch(CodeGenModule &CGM) {
  OffloadArch Arch = StringToOffloadArch(CGM.getTarget().getTargetOpts().CPU);
  return IsNVIDIAOffloadArch(Arch) ? CudaArchToID(Arch) : 0;
}

/// Finds a function of the runtime, and not a user's overload of its name.
/// \p Signature has a letter for the result and for each parameter: `p` for a
/// pointer, `i` for an integer or enumeration, `s` for a struct.
static const FunctionDecl *findRuntimeFunction(ASTContext &Ctx, StringRef Name,
                                               StringRef Signature) {
  auto Letter = [](QualType T) {
    if (T->isPointerType())
      return 'p';
    if (T->isIntegralOrEnumerationType())
      return 'i';
    return T->isRecordType() ? 's' : '?';
  };
  for (const NamedDecl *ND :
       Ctx.getTranslationUnitDecl()->lookup(&Ctx.Idents.get(Name))) {
    const auto *FD = dyn_cast<FunctionDecl>(ND);
    if (!FD || !FD->hasAttr<CUDADeviceAttr>() ||
        !FD->getFirstDecl()->isInExternCContext())
      continue;
    std::string Found(1, Letter(FD->getReturnType()));
    for (const ParmVarDecl *P : FD->parameters())
      Found += Letter(P->getType());
    if (Found == Signature)
      return FD;
  }
  return nullptr;
}

/// Prefers the V2 pair, since the plain pair refuses some streams.
static EntryPoints findEntryPoints(ASTContext &Ctx) {
  EntryPoints V2{findRuntimeFunction(Ctx, "cudaGetParameterBufferV2", "ppssi"),
                 findRuntimeFunction(Ctx, "cudaLaunchDeviceV2", "ipp"),
                 /*IsV2=*/true};
  if (V2 && !PlainLaunch)
    return V2;
  return {findRuntimeFunction(Ctx, "cudaGetParameterBuffer", "pii"),
          findRuntimeFunction(Ctx, "cudaLaunchDevice", "ippssip")};
}

StubBuilder::StubBuilder(CodeGenModule &CGM, llvm::Function &Stub,
                         SourceLocation Loc)
    : CGM(CGM), Stub(Stub), Loc(Loc),
      B(llvm::BasicBlock::Create(Stub.getContext(), "entry", &Stub)) {
  const llvm::DataLayout &DL = CGM.getDataLayout();
  for (llvm::Argument &Arg : llvm::drop_begin(Stub.args(), FirstArg)) {
    bool ByVal = Arg.hasByValAttr();
    llvm::Type *Ty = ByVal ? Arg.getParamByValType() : Arg.getType();
    llvm::Align Alignment = std::min(DL.getABITypeAlign(Ty), llvm::Align(128));
    if (ByVal)
      Alignment = std::max(Alignment, Arg.getParamAlign().valueOrOne());
    Params.push_back({&Arg, DL.getTypeAllocSize(Ty), Alignment});
  }
}

llvm::Value *StubBuilder::emitCall(const FunctionDecl *FD,
                                   ArrayRef<llvm::Value *> Args) {
  auto *Callee = cast<llvm::Function>(CGM.GetAddrOfFunction(FD));
  SmallVector<llvm::Value *> Operands;
  for (auto [Arg, Formal] : llvm::zip_equal(Args, Callee->args()))
    Operands.push_back(Formal.getType()->isIntegerTy()
                           ? B.CreateZExtOrTrunc(Arg, Formal.getType())
                           : Arg);
  llvm::CallInst *Call = B.CreateCall(Callee, Operands);
  Call->setAttributes(
      Callee->getAttributes().removeFnAttributes(B.getContext()));
  return Call;
}

/// Returns the offset of each parameter, and then the size of them all.
SmallVector<llvm::Value *> StubBuilder::emitOffsets(llvm::Value *BankOffset) {
  SmallVector<llvm::Value *> Offsets;
  llvm::Value *End = B.getInt64(0);
  for (const Param &P : Params) {
    uint64_t Mask = P.Alignment.value() - 1;
    llvm::Value *Skew =
        P.Alignment > PortableAlign ? BankOffset : B.getInt64(0);
    llvm::Value *Padding =
        B.CreateAnd(B.CreateNeg(B.CreateAdd(Skew, End)), Mask);
    Offsets.push_back(B.CreateAdd(End, Padding));
    End = B.CreateAdd(Offsets.back(), B.getInt64(P.Size));
  }
  Offsets.push_back(End);
  return Offsets;
}

/// Returns the size of the parameters where only their offsets are aligned.
uint64_t StubBuilder::getPlainSize() {
  return cast<llvm::ConstantInt>(emitOffsets(B.getInt64(0)).back())
      ->getZExtValue();
}

/// Before sm_100, ptxas aligns a parameter's address in the constant bank
/// rather than its offset. Returns where the parameters start in that bank, or
/// 0 where that has no effect. PTX may be compiled again for a newer GPU, so
/// the answer depends on the GPU that runs the stub.
llvm::Value *StubBuilder::emitBankOffset() {
  llvm::Value *Zero = B.getInt64(0);
  if (getTargetArch(CGM) >= 1000 || llvm::all_of(Params, [](const Param &P) {
        return P.Alignment <= PortableAlign;
      }))
    return Zero;

  const FunctionDecl *Query =
      findRuntimeFunction(CGM.getContext(), "__clang_cuda_sm_major", "i");
  if (!Query) {
    reportError(CGM, Loc,
                "a kernel parameter aligned to more than %0 bytes cannot be "
                "passed from device code without clang's CUDA headers")
        << static_cast<unsigned>(PortableAlign);
    return Zero;
  }

  // sm_7x and sm_8x move a long list elsewhere, and align offsets there.
  bool IsLong = getPlainSize() > 4352;
  const std::pair<unsigned, uint64_t> OffsetBelowMajor[] = {
      {10, 0x210}, {9, IsLong ? 0 : 0x160}, {7, 0x140}};
  llvm::Value *Major = emitCall(Query, {});
  llvm::Value *Offset = Zero;
  for (auto [Limit, Start] : OffsetBelowMajor)
    if (getTargetArch(CGM) < Limit * 100)
      Offset = B.CreateSelect(B.CreateICmpULT(Major, B.getInt32(Limit)),
                              B.getInt64(Start), Offset);
  return Offset;
}

void StubBuilder::emitStore(const Param &P, llvm::Value *Address) {
  llvm::Align Known = std::min(P.Alignment, llvm::Align(PortableAlign));
  llvm::Type *Ty = P.Arg->getType();
  if (P.Arg->hasByValAttr())
    B.CreateMemCpy(Address, Known, P.Arg, P.Arg->getParamAlign(), P.Size);
  else if (Ty->isIntegerTy())
    B.CreateAlignedStore(B.CreateZExt(P.Arg, B.getIntNTy(P.Size * 8)), Address,
                         Known);
  else
    B.CreateAlignedStore(P.Arg, Address, Known);
}

void StubBuilder::emit(const EntryPoints &Entry) {
  // ptxas would run out of memory on the copies before it came to say so.
  if (uint64_t Size = getPlainSize(); Size > MostParamBytes)
    reportError(
        CGM, Loc,
        "the arguments of this launch take %0 bytes, and the limit is %1")
        << Size << MostParamBytes;

  const char *Names[] = {"kernel", "grid", "block", "shared", "stream"};
  for (llvm::Argument &Arg : Stub.args())
    Arg.setName(Arg.getArgNo() < FirstArg ? Names[Arg.getArgNo()] : "arg");
  auto Arg = [&](StubParam P) { return Stub.getArg(P); };

  SmallVector<llvm::Value *> Offsets = emitOffsets(emitBankOffset());
  llvm::Value *Size = Offsets.pop_back_val();
  llvm::Value *Buffer =
      Entry.IsV2 ? emitCall(Entry.GetBuffer, {Arg(Kernel), Arg(Grid),
                                              Arg(Block), Arg(SharedMem)})
                 : emitCall(Entry.GetBuffer, {B.getInt64(BufferAlign), Size});
  Buffer->setName("buffer");

  // With no buffer, the runtime has already set the thread's last error.
  auto *Launch = llvm::BasicBlock::Create(B.getContext(), "launch", &Stub);
  auto *Done = llvm::BasicBlock::Create(B.getContext(), "done", &Stub);
  B.CreateCondBr(B.CreateIsNotNull(Buffer), Launch, Done);

  B.SetInsertPoint(Launch);
  for (auto [P, Offset] : llvm::zip_equal(Params, Offsets))
    emitStore(P, B.CreateInBoundsPtrAdd(Buffer, Offset));
  if (Entry.IsV2)
    emitCall(Entry.Launch, {Buffer, Arg(Stream)});
  else
    emitCall(Entry.Launch, {Arg(Kernel), Buffer, Arg(Grid), Arg(Block),
                            Arg(SharedMem), Arg(Stream)});
  B.CreateBr(Done);

  B.SetInsertPoint(Done);
  B.CreateRetVoid();
}

static llvm::Function *getOrCreateStub(CodeGenModule &CGM,
                                       const CGFunctionInfo &Info,
                                       const EntryPoints &Entry,
                                       SourceLocation Loc) {
  SmallVector<QualType> Types;
  for (const auto &Arg : Info.arguments().drop_front(FirstArg))
    Types.push_back(Arg.type);
  ASTContext &Ctx = CGM.getContext();
  SmallString<128> Name("__cuda_device_stub");
  llvm::raw_svector_ostream OS(Name);
  CGM.getCXXABI().getMangleContext().mangleCanonicalTypeName(
      Ctx.getFunctionType(Ctx.VoidTy, Types, {}), OS);
  if (llvm::Function *Stub = CGM.getModule().getFunction(Name))
    return Stub;

  auto *Stub = llvm::Function::Create(CGM.getTypes().GetFunctionType(Info),
                                      llvm::GlobalValue::InternalLinkage, Name,
                                      CGM.getModule());
  CGM.SetInternalFunctionAttributes(GlobalDecl(), Stub, Info);
  Stub->addFnAttr(StubAttr);
  StubBuilder(CGM, *Stub, Loc).emit(Entry);
  return Stub;
}

/// Diagnoses a launch that the target or the options rule out. This is done
/// here because only a launch that is really emitted needs them.
static bool checkLaunchIsPossible(CodeGenModule &CGM, const EntryPoints &Entry,
                                  SourceLocation Loc) {
  unsigned Arch = getTargetArch(CGM);
  if (!CGM.getTriple().isNVPTX())
    CGM.getDiags().Report(Loc,
                          diag::err_cuda_device_kernel_launch_not_supported);
  else if (Arch && Arch < 350)
    reportError(CGM, Loc,
                "kernel launch from device code requires sm_35 or later, but "
                "the target is %0")
        << CGM.getTarget().getTargetOpts().CPU;
  else if (!CGM.getLangOpts().GPURelocatableDeviceCode)
    CGM.getDiags().Report(Loc, diag::err_cuda_device_kernel_launch_require_rdc);
  else if (!Entry)
    reportError(CGM, Loc,
                "kernel launch from device code requires declarations of "
                "'cudaGetParameterBuffer' and 'cudaLaunchDevice'");
  else
    return true;
  return false;
}

/// Whether \p V is cudaStreamTailLaunch or cudaStreamFireAndForget.
static bool isV2OnlyStream(llvm::Value *V) {
  using namespace llvm::PatternMatch;
  return match(V, m_IntToPtr(m_CombineOr(m_SpecificInt(3), m_SpecificInt(4))));
}

/// Returns `!srcloc` metadata for the \p Count arguments of the stub's call.
static llvm::MDNode *getArgumentLocations(CodeGenModule &CGM,
                                          const CUDAKernelCallExpr *E,
                                          unsigned Count) {
  SmallVector<llvm::Metadata *> Locations;
  for (unsigned I = 0; I != Count; ++I) {
    const Expr *Source = E;
    if (I >= FirstArg && I - FirstArg < E->getNumArgs() &&
        !E->getArg(I - FirstArg)->isDefaultArgument())
      Source = E->getArg(I - FirstArg);
    Locations.push_back(llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
        CGM.Int64Ty, Source->getBeginLoc().getRawEncoding())));
  }
  return llvm::MDNode::get(CGM.getLLVMContext(), Locations);
}

RValue CGCUDARuntime::EmitCUDADeviceKernelCallExpr(
    CodeGenFunction &CGF, const CUDAKernelCallExpr *E,
    ReturnValueSlot ReturnValue, llvm::CallBase **CallOrInvoke) {
  ASTContext &Ctx = CGM.getContext();
  const CallExpr *Config = E->getConfig();
  SourceLocation Loc = E->getExprLoc();
  EntryPoints Entry = findEntryPoints(Ctx);
  if (!checkLaunchIsPossible(CGM, Entry, Loc))
    return RValue::get(nullptr);

  auto EmitArgs = [&](CallArgList &Args, const CallExpr *Call) {
    QualType Callee = Call->getCallee()->getType()->getPointeeType();
    CGF.EmitCallArgs(Args, Callee->castAs<FunctionProtoType>(),
                     Call->arguments(), Call->getDirectCallee());
  };
  // As on the host: the configuration, the kernel, and then the arguments.
  CallArgList Args;
  Args.add(RValue::get(nullptr), Ctx.VoidPtrTy);
  EmitArgs(Args, Config);
  if (Args.size() != FirstArg) {
    CGM.ErrorUnsupported(Config, "launch configuration");
    return RValue::get(nullptr);
  }
  Args[Kernel].setRValue(RValue::get(CGF.EmitScalarExpr(E->getCallee())));
  EmitArgs(Args, E);

  if (!Entry.IsV2 &&
      isV2OnlyStream(Args[Stream].getKnownRValue().getScalarVal()))
    reportError(CGM, Config->getArg(Stream - Grid)->getExprLoc(),
                "'cudaLaunchDevice' refuses the tail-launch and "
                "fire-and-forget streams; use -fcuda-device-launch-api=v2");

  const CGFunctionInfo &Info =
      CGM.getTypes().arrangeBuiltinFunctionCall(Ctx.VoidTy, Args);
  llvm::CallBase *Call = nullptr;
  CGF.EmitCall(Info,
               CGCallee::forDirect(getOrCreateStub(CGM, Info, Entry, Loc)),
               ReturnValue, Args, &Call, /*IsMustTail=*/false, Loc);
  Call->setMetadata("srcloc", getArgumentLocations(CGM, E, Args.size()));
  if (CallOrInvoke)
    *CallOrInvoke = Call;
  return RValue::get(nullptr);
}
