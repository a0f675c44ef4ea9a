//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits the host code that registers linked CUDA modules. For each of the N
/// modules it defines:
///
/// \code
///   void __cudaRegisterLinkedBinary<ID>(void (*callback)(void **), ...) {
///     callbacks[I] = callback;
///     if (++arrived != N)
///       return;
///     handle = __cudaRegisterFatBinary(&linked);
///     for (auto *c : callbacks)
///       c(handle);
///     __cudaRegisterFatBinaryEnd(handle);
///     atexit([] { __cudaUnregisterFatBinary(handle); });
///   }
/// \endcode
///
//===----------------------------------------------------------------------===//

#include "CudaModules.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace clang::cuda_link;

namespace {

class Emitter {
public:
  Emitter(Module &M, ArrayRef<std::string> IDs)
      : M(M), B(M.getContext()), IDs(IDs), Null(getNull(B.getPtrTy())),
        Callbacks(addVariable(getNull(ArrayType::get(B.getPtrTy(), IDs.size())),
                              "callbacks")) {}

  /// \p Libraries is set if the modules can be linked again at run time, and
  /// holds what they need for that.
  void emit(StringRef Fatbin,
            const std::optional<SmallVector<StringRef>> &Libraries);

private:
  static Constant *getNull(Type *Ty) { return Constant::getNullValue(Ty); }
  GlobalVariable *addVariable(Constant *Init, const Twine &Name);
  GlobalVariable *addFatbin(StringRef Bytes, StringRef Section);
  Function *startFunction(const Twine &Name, unsigned NumPointers = 0);
  Value *call(StringRef Name, Type *Result, Value *Arg);
  Value *callbackSlot(unsigned I);
  Function *emitRegisterAll(GlobalVariable *Wrapper);

  Module &M;
  IRBuilder<> B;
  ArrayRef<std::string> IDs;
  Constant *Null;
  GlobalVariable *Callbacks;
};

} // namespace

GlobalVariable *Emitter::addVariable(Constant *Init, const Twine &Name) {
  auto *GV =
      new GlobalVariable(M, Init->getType(), /*isConstant=*/false,
                         GlobalValue::InternalLinkage, Init, ".cuda." + Name);
  GV->setAlignment(Align(8));
  return GV;
}

GlobalVariable *Emitter::addFatbin(StringRef Bytes, StringRef Section) {
  GlobalVariable *GV = addVariable(
      ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false),
      "fatbin");
  GV->setConstant(true);
  GV->setSection(Section);
  return GV;
}

Function *Emitter::startFunction(const Twine &Name, unsigned NumPointers) {
  SmallVector<Type *> Params(NumPointers, B.getPtrTy());
  Function *F =
      Function::Create(FunctionType::get(B.getVoidTy(), Params, false),
                       GlobalValue::InternalLinkage, Name, M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", F));
  return F;
}

Value *Emitter::call(StringRef Name, Type *Result, Value *Arg) {
  return B.CreateCall(M.getOrInsertFunction(Name, Result, B.getPtrTy()), Arg);
}

Value *Emitter::callbackSlot(unsigned I) {
  return B.CreateConstInBoundsGEP1_32(B.getPtrTy(), Callbacks, I);
}

Function *Emitter::emitRegisterAll(GlobalVariable *Wrapper) {
  GlobalVariable *Saved = addVariable(Null, "handle");
  Function *Unregister = startFunction(".cuda.unregister");
  call("__cudaUnregisterFatBinary", B.getVoidTy(),
       B.CreateLoad(B.getPtrTy(), Saved));
  B.CreateRetVoid();

  Function *Register = startFunction(".cuda.register");
  Value *Handle = call("__cudaRegisterFatBinary", B.getPtrTy(), Wrapper);
  B.CreateStore(Handle, Saved);
  auto *CallbackTy = FunctionType::get(B.getVoidTy(), B.getPtrTy(), false);
  for (unsigned I = 0; I != IDs.size(); ++I)
    B.CreateCall(CallbackTy, B.CreateLoad(B.getPtrTy(), callbackSlot(I)),
                 Handle);
  call("__cudaRegisterFatBinaryEnd", B.getVoidTy(), Handle);
  call("atexit", B.getInt32Ty(), Unregister);
  B.CreateRetVoid();
  return Register;
}

void Emitter::emit(StringRef Fatbin,
                   const std::optional<SmallVector<StringRef>> &Libraries) {
  // Where no linked image suits the GPU, the CUDA driver compiles and links the
  // PTX in this null-terminated list of relocatable fatbinaries.
  SmallVector<Constant *> Relocatable(IDs.size(), Null);
  if (Libraries)
    for (StringRef Library : *Libraries)
      Relocatable.push_back(addFatbin(Library, /*Section=*/""));
  Relocatable.push_back(Null);
  GlobalVariable *List = addVariable(
      ConstantArray::get(ArrayType::get(B.getPtrTy(), Relocatable.size()),
                         Relocatable),
      "relocatable");

  constexpr uint32_t WrapperMagic = 0x466243b1, Plain = 1, WithList = 2;
  GlobalVariable *Wrapper = addVariable(
      ConstantStruct::getAnon(
          {B.getInt32(WrapperMagic), B.getInt32(Libraries ? WithList : Plain),
           addFatbin(Fatbin, ".nv_fatbin"), Libraries ? List : Null}),
      "wrapper");
  Wrapper->setSection(".nvFatBinSegment");

  Function *RegisterAll = emitRegisterAll(Wrapper);
  GlobalVariable *Arrived = addVariable(B.getInt32(0), "arrived");
  for (auto [I, ID] : enumerate(IDs)) {
    Function *F = startFunction(RegisterPrefix + ID, 4);
    F->setLinkage(GlobalValue::ExternalLinkage);
    F->setVisibility(GlobalValue::HiddenVisibility);

    // This reference also makes the linker extract the module from an archive.
    auto *Own = cast<GlobalVariable>(M.getOrInsertGlobal(
        (WrapperPrefix + ID).str(), Wrapper->getValueType()));
    Own->setVisibility(GlobalValue::HiddenVisibility);
    B.CreateStore(B.CreateLoad(B.getPtrTy(),
                               B.CreateStructGEP(Own->getValueType(), Own, 2)),
                  B.CreateConstInBoundsGEP1_32(B.getPtrTy(), List, I));
    B.CreateStore(F->getArg(0), callbackSlot(I));

    Value *Count =
        B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Arrived), B.getInt32(1));
    B.CreateStore(Count, Arrived);
    auto *Last = BasicBlock::Create(M.getContext(), "last", F);
    auto *Done = BasicBlock::Create(M.getContext(), "done", F);
    B.CreateCondBr(B.CreateICmpEQ(Count, B.getInt32(IDs.size())), Last, Done);
    B.SetInsertPoint(Last);
    B.CreateCall(RegisterAll);
    B.CreateBr(Done);
    B.SetInsertPoint(Done);
    B.CreateRetVoid();
  }
}

void ModuleSet::emitRegistration(Module &M, StringRef Fatbin) const {
  std::vector<std::string> IDs;
  bool HasPTX = true;
  for (const Object &Obj : Objects) {
    append_range(IDs, Obj.IDs);
    for (const DeviceCode &Code : Obj.Code)
      HasPTX &= is_contained(make_first_range(Code.Images), DeviceCode::PTX);
  }
  std::optional<SmallVector<StringRef>> Libraries;
  if (HasPTX)
    Libraries = map_to_vector(Runtime, [](const DeviceCode &Code) -> StringRef {
      return Code.Bytes;
    });
  Emitter(M, IDs).emit(Fatbin, Libraries);
}
