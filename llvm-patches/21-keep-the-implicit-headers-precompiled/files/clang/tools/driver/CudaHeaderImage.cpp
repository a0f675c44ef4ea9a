//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An image is its parts, each after a 64-bit length.
///
//===----------------------------------------------------------------------===//

#include "CudaHeaderImage.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BinaryStreamReader.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace clang;
using llvm::MemoryBuffer;
namespace fs = llvm::sys::fs;

/// Returns a word that changes when a file, or a directory's listing, does.
static std::string getStamp(const Twine &Path) {
  fs::file_status Status;
  if (fs::status(Path, Status))
    return "absent";
  auto Time = Status.getLastModificationTime().time_since_epoch().count();
  return llvm::utostr(Status.getUniqueID().getFile()) + ":" +
         llvm::utostr(Status.getSize()) + ":" + llvm::itostr(Time);
}

static std::string getChecksum(StringRef Bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(Bytes));
}

/// Every item of a list has a line break on each side.
static bool hasLine(StringRef Lines, const Twine &Start) {
  return Lines.contains(("\n" + Start).str());
}

static auto lines(StringRef Lines) {
  return llvm::split(Lines.trim('\n'), '\n');
}

namespace {

struct Dependencies {
  std::set<std::string> Stamps, HeaderNames, Resolutions, Identifiers;

  void addPath(StringRef Path) {
    Stamps.insert(getStamp(Path) + " " + Path.str());
  }
  void addHeader(StringRef Name, OptionalFileEntryRef File) {
    HeaderNames.insert(Name.str());
    if (!File)
      return;
    addPath(File->getName());
    Resolutions.insert(getStamp(File->getName()) + " " + Name.str());
  }
};

class HeaderRecorder : public PPCallbacks {
public:
  explicit HeaderRecorder(Dependencies &Found) : Found(Found) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Found.addHeader(Name, File);
  }
  void HasInclude(SourceLocation, StringRef Name, bool,
                  OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind) override {
    Found.addHeader(Name, File);
  }

private:
  Dependencies &Found;
};

/// Leaves out two lists that would make every compilation load each function of
/// the headers, only to look for diagnostics that a system header cannot have.
class ImageWriter : public PCHGenerator {
public:
  using PCHGenerator::PCHGenerator;

  void InitializeSema(Sema &S) override {
    PCHGenerator::InitializeSema(S);
    TheSema = &S;
  }
  void HandleTranslationUnit(ASTContext &Context) override {
    TheSema->DeclsToCheckForDeferredDiags.clear();
    TheSema->UnusedFileScopedDecls = {};
    PCHGenerator::HandleTranslationUnit(Context);
  }

private:
  Sema *TheSema = nullptr;
};

class PrecompileAction : public ASTFrontendAction {
public:
  Dependencies Found;
  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    Preprocessor &PP = CI.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<HeaderRecorder>(Found));
    return std::make_unique<ImageWriter>(
        PP, CI.getModuleCache(), /*OutputFile=*/"", /*isysroot=*/"", Output,
        CI.getCodeGenOpts(), ArrayRef<std::shared_ptr<ModuleFileExtension>>());
  }

  void EndSourceFileAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    // A new file in any of these could hide a header.
    std::set<StringRef> Parents;
    for (StringRef Name : Found.HeaderNames)
      Parents.insert(llvm::sys::path::parent_path(Name));
    for (const auto &Directory :
         getCompilerInstance().getHeaderSearchOpts().UserEntries)
      for (StringRef Parent : Parents)
        Found.addPath(Directory.Path + "/" + Parent.str());
    for (const auto &Entry : PP.getIdentifierTable())
      Found.Identifiers.insert(Entry.getKey().str());
  }
};

} // namespace

std::optional<CudaHeaderImage>
CudaHeaderImage::build(const CompilerInvocation &Invocation) {
  CompilerInstance CI(std::make_shared<CompilerInvocation>(Invocation));
  CI.getLangOpts().CompilingPCH = true;
  // The headers use their templates on built-in types, so nothing that a
  // program declares later could change an instance.
  CI.getLangOpts().PCHInstantiateTemplates = true;
  CI.getFrontendOpts().Inputs.emplace_back(
      llvm::MemoryBufferRef("", "<CUDA headers>"), InputKind(Language::CUDA));
  CI.setVerboseOutputStream(llvm::nulls());
  CI.createVirtualFileSystem();
  CI.createDiagnostics(new DiagnosticConsumer);
  PrecompileAction Action;
  bool IsClean = CI.ExecuteAction(Action) && Action.Output->IsComplete &&
                 !CI.getDiagnosticClient().getNumWarnings();

  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  auto Append = [&](StringRef Part) {
    llvm::support::endian::write<uint64_t>(OS, Part.size(),
                                           llvm::endianness::little);
    OS << Part;
  };
  const SmallVectorImpl<char> &Data = Action.Output->Data;
  Append(StringRef(Data.data(), IsClean ? Data.size() : 0));
  const Dependencies &Found = Action.Found;
  for (auto *List : {&Found.Stamps, &Found.HeaderNames, &Found.Resolutions,
                     &Found.Identifiers})
    Append("\n" + llvm::join(*List, "\n") + "\n");
  Append(getChecksum(Bytes));
  return open(MemoryBuffer::getMemBufferCopy(Bytes));
}

std::optional<CudaHeaderImage>
CudaHeaderImage::open(std::unique_ptr<MemoryBuffer> Bytes) {
  CudaHeaderImage Image;
  Image.Bytes = std::move(Bytes);
  llvm::BinaryStreamReader Reader(Image.bytes(), llvm::endianness::little);
  for (StringRef &Part : Image.Parts) {
    uint64_t Size;
    if (errorToBool(Reader.readInteger(Size)) ||
        errorToBool(Reader.readFixedString(Part, Size)))
      return std::nullopt;
  }
  StringRef Stated = Image.Parts[Checksum];
  size_t Covered = Stated.data() - Image.bytes().data() - sizeof(uint64_t);
  if (Stated != getChecksum(Image.bytes().take_front(Covered)))
    return std::nullopt;
  for (StringRef Line : lines(Image.Parts[Stamps]))
    if (auto [Stamp, Path] = Line.split(' '); Stamp != getStamp(Path))
      return std::nullopt;
  return Image;
}

bool CudaHeaderImage::mentions(StringRef Identifier) const {
  return hasLine(Parts[Identifiers], Identifier + "\n");
}

bool CudaHeaderImage::isShadowedBy(StringRef Directory) const {
  return llvm::any_of(lines(Parts[HeaderNames]), [&](StringRef Name) {
    std::string Path = (Directory + "/" + Name).str();
    return fs::is_regular_file(Path) &&
           !hasLine(Parts[Resolutions], getStamp(Path) + " " + Name + "\n");
  });
}
