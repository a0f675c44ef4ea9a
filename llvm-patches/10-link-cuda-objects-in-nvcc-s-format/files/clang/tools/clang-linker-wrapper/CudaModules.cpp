//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the CUDA modules among a link's inputs, and plans their device links.
///
//===----------------------------------------------------------------------===//

#include "CudaModules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace llvm::object;
using namespace clang::cuda_link;

static constexpr StringLiteral FatbinSection = "__nv_relfatbin";

/// nvlink recognises the device runtime by this name.
static constexpr StringLiteral RuntimeName = "libcudadevrt";

std::string Arch::str() const {
  return "sm_" + utostr(Number) + std::string(Suffix ? 1 : 0, Suffix);
}

bool DeviceCode::serves(Arch Target) const {
  return any_of(Images, [&](const std::pair<Kind, Arch> &Image) {
    auto [ImageKind, From] = Image;
    if (ImageKind == Bitcode || From.Suffix == 'a')
      return From.Number == Target.Number && From.Suffix == Target.Suffix;
    bool SameFamily = From.Number / 10 == Target.Number / 10;
    return From.Number <= Target.Number &&
           (SameFamily || (ImageKind == PTX && !From.Suffix));
  });
}

bool ModuleSet::Object::serves(Arch Target) const {
  auto Serves = [&](const DeviceCode &C) { return C.serves(Target); };
  // Each module has one fatbinary, or one piece of bitcode per architecture.
  return static_cast<size_t>(count_if(Code, Serves)) >= IDs.size();
}

/// Splits a section into its fatbinaries, and reads their tables of contents.
static Error readFatbins(StringRef Section, std::vector<DeviceCode> &Code) {
  constexpr uint32_t Magic = 0xBA55ED50;
  constexpr uint64_t ArchSpecific = 1 << 20, FamilySpecific = 1 << 21;
  constexpr uint64_t PTXKind = 1, CubinKind = 2;

  for (Section = Section.ltrim('\0'); !Section.empty();
       Section = Section.ltrim('\0')) {
    DataExtractor Data(Section, /*IsLittleEndian=*/true, /*AddressSize=*/8);
    auto Field = [&](uint64_t Offset, unsigned Bytes) {
      return Data.getUnsigned(&Offset, Bytes);
    };
    uint64_t Entry = Field(6, 2), End = Entry + Field(8, 8);
    if (Field(0, 4) != Magic || !Entry || End < Entry || End > Section.size())
      return createStringError("malformed fatbinary");

    DeviceCode &Fatbin = Code.emplace_back();
    Fatbin.Bytes = Section.take_front(End);
    while (Entry < End) {
      uint64_t Kind = Field(Entry, 2), Flags = Field(Entry + 40, 8);
      Arch A{static_cast<unsigned>(Field(Entry + 28, 4))};
      if (Flags & (ArchSpecific | FamilySpecific))
        A.Suffix = Flags & ArchSpecific ? 'a' : 'f';
      if (Kind == PTXKind || Kind == CubinKind)
        Fatbin.Images.emplace_back(
            Kind == PTXKind ? DeviceCode::PTX : DeviceCode::Cubin, A);
      uint64_t Next = Entry + Field(Entry + 4, 4) + Field(Entry + 8, 8);
      if (Next <= Entry)
        return createStringError("malformed fatbinary");
      Entry = Next;
    }
    Section = Section.drop_front(End);
  }
  return Error::success();
}

static Error readFatbins(SymbolicFile &File, std::vector<DeviceCode> &Code) {
  if (auto *IR = dyn_cast<IRObjectFile>(&File)) {
    for (const Module &M : IR->modules())
      for (const GlobalVariable &GV : M.globals())
        if (GV.getSection() == FatbinSection && GV.hasInitializer())
          if (auto *Array = dyn_cast<ConstantDataArray>(GV.getInitializer()))
            if (Error E = readFatbins(Array->getRawDataValues(), Code))
              return E;
    return Error::success();
  }
  for (SectionRef Section : cast<ObjectFile>(File).sections()) {
    StringRef Name, Contents;
    if (Error E = Section.getName().moveInto(Name))
      return E;
    if (Name != FatbinSection)
      continue;
    if (Error E = Section.getContents().moveInto(Contents))
      return E;
    if (Error E = readFatbins(Contents, Code))
      return E;
  }
  return Error::success();
}

static Error readEmbeddedCode(MemoryBufferRef File,
                              std::vector<DeviceCode> &Code) {
  SmallVector<OffloadFile> Files;
  if (Error E = extractOffloadBinaries(File, Files))
    return E;
  for (const OffloadFile &Embedded : Files) {
    const OffloadBinary &Binary = *Embedded.getBinary();
    StringRef Name = Binary.getArch();
    Arch A;
    if (Binary.getOffloadKind() != OFK_Cuda || !Name.consume_front("sm_") ||
        Name.consumeInteger(10, A.Number))
      continue;
    A.Suffix = Name.empty() ? 0 : Name.front();
    Code.push_back({Binary.getImage().str(), {{DeviceCode::Bitcode, A}}});
  }
  return Error::success();
}

Error ModuleSet::addObject(MemoryBufferRef File, StringRef Archive) {
  // Most inputs have nothing to do with CUDA, and this finds out quickly.
  StringRef Bytes = File.getBuffer();
  if (!Bytes.contains(WrapperPrefix) && !Bytes.contains(".llvm.offloading"))
    return Error::success();
  LLVMContext Context;
  file_magic Magic = identify_magic(Bytes);
  if (!SymbolicFile::isSymbolicFile(Magic, &Context))
    return Error::success();
  std::unique_ptr<SymbolicFile> Symbols;
  if (Error E = SymbolicFile::createSymbolicFile(File, Magic, &Context)
                    .moveInto(Symbols))
    return E;

  Object Obj;
  Obj.InArchive = !Archive.empty();
  Obj.Name = File.getBufferIdentifier();
  if (Obj.InArchive)
    Obj.Name = (Archive + "(" + Obj.Name + ")").str();
  for (BasicSymbolRef Symbol : Symbols->symbols()) {
    uint32_t Flags = 0;
    std::string Buffer;
    raw_string_ostream OS(Buffer);
    if (Error E = Symbol.getFlags().moveInto(Flags))
      return E;
    if (Flags & BasicSymbolRef::SF_Undefined)
      continue;
    if (Error E = Symbol.printName(OS))
      return E;
    StringRef Name = Buffer;
    if (Name.consume_front(WrapperPrefix))
      Obj.IDs.push_back(Name.str());
    else if (Name.consume_front(RegisterPrefix))
      LinkedIDs.insert(Name);
  }
  if (Error E = readEmbeddedCode(File, Obj.Code))
    return E;
  if (Obj.IDs.empty()) {
    if (!Obj.Code.empty())
      EntryObject = Obj.Name;
    return Error::success();
  }

  // A library may be named more than once.
  if (!SeenIDs.insert(Obj.IDs.front()).second)
    return Error::success();
  if (sys::path::filename(Archive).starts_with(RuntimeName))
    return readFatbins(*Symbols, Runtime);
  if (Error E = readFatbins(*Symbols, Obj.Code))
    return E;
  Objects.push_back(std::move(Obj));
  return Error::success();
}

Error ModuleSet::addFile(MemoryBufferRef File) {
  if (identify_magic(File.getBuffer()) != file_magic::archive)
    return addObject(File, /*Archive=*/"");

  // Like nvcc, link every member that has device code.
  std::unique_ptr<Archive> Library;
  if (Error E = Archive::create(File).moveInto(Library))
    return E;
  Error Err = Error::success();
  for (const Archive::Child &Child : Library->children(Err)) {
    Expected<MemoryBufferRef> Member = Child.getMemoryBufferRef();
    if (Error E = Member ? addObject(*Member, File.getBufferIdentifier())
                         : Member.takeError())
      return joinErrors(std::move(E), std::move(Err));
  }
  return Err;
}

Expected<std::vector<Arch>>
ModuleSet::chooseArchs(function_ref<void(const Twine &)> Warn) const {
  // Libraries are often built for more GPUs than the program that uses them.
  bool OnlyArchives = all_of(Objects, [](auto &O) { return O.InArchive; });
  std::set<Arch> Wanted;
  for (const Object &Obj : Objects)
    if (OnlyArchives || !Obj.InArchive)
      for (const DeviceCode &Code : Obj.Code)
        for (const auto &Image : Code.Images)
          Wanted.insert(Image.second);

  std::vector<Arch> Chosen;
  std::vector<std::pair<Arch, std::string>> Dropped;
  for (Arch A : Wanted) {
    auto It = find_if(Objects, [&](auto &Obj) { return !Obj.serves(A); });
    if (It == Objects.end())
      Chosen.push_back(A);
    else
      Dropped.emplace_back(A, "'" + It->Name + "' has no code for " + A.str());
  }
  if (Chosen.empty())
    return createStringError(
        "the CUDA objects have no GPU architecture in common: " +
        (Dropped.empty() ? "none has a cubin or PTX"
                         : join(make_second_range(Dropped), "; ")));
  for (const auto &Drop : Dropped)
    if (none_of(Chosen, [&](Arch A) { return A.Number == Drop.first.Number; }))
      Warn(Drop.second + ", so the output has none either");
  return Chosen;
}

static Expected<OffloadFile> makeLinkInput(const DeviceCode &Code,
                                           StringRef Name, Arch Target) {
  std::string ArchName = Target.str();
  OffloadBinary::OffloadingImage Image{};
  Image.TheImageKind = IMG_Object;
  Image.TheOffloadKind = OFK_Cuda;
  Image.StringData["triple"] = "nvptx64-nvidia-cuda";
  Image.StringData["arch"] = ArchName;
  Image.Image = MemoryBuffer::getMemBuffer(Code.Bytes);
  std::unique_ptr<MemoryBuffer> Buffer =
      MemoryBuffer::getMemBufferCopy(OffloadBinary::write(Image), Name);
  Expected<std::unique_ptr<OffloadBinary>> Binary =
      OffloadBinary::create(*Buffer);
  if (!Binary)
    return Binary.takeError();
  return OffloadFile(std::move(*Binary), std::move(Buffer));
}

Expected<SmallVector<SmallVector<OffloadFile>>>
ModuleSet::planLinks(function_ref<void(const Twine &)> Warn) {
  auto IsLinked = [&](StringRef ID) { return LinkedIDs.contains(ID); };
  erase_if(Objects, [&](auto &Obj) { return all_of(Obj.IDs, IsLinked); });
  SmallVector<SmallVector<OffloadFile>> Links;
  if (Objects.empty())
    return Links;
  if (!EntryObject.empty())
    return createStringError("'" + EntryObject +
                             "' is from an older clang and cannot be linked "
                             "with '" +
                             Objects.front().Name + "'; compile it again");

  std::vector<Arch> Archs;
  if (Error E = chooseArchs(Warn).moveInto(Archs))
    return E;
  SmallVector<std::pair<const DeviceCode *, StringRef>> Inputs;
  for (const Object &Obj : Objects)
    for (const DeviceCode &Code : Obj.Code)
      Inputs.emplace_back(&Code, Obj.Name);
  for (const DeviceCode &Code : Runtime)
    Inputs.emplace_back(&Code, RuntimeName);

  for (Arch A : Archs) {
    SmallVector<OffloadFile> &Link = Links.emplace_back();
    for (auto [Code, Name] : Inputs) {
      if (!Code->serves(A))
        continue;
      Expected<OffloadFile> Input = makeLinkInput(*Code, Name, A);
      if (!Input)
        return Input.takeError();
      Link.push_back(std::move(*Input));
    }
  }
  return Links;
}
