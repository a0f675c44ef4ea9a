//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every CUDA compilation starts by parsing the same headers, once for the host
/// and once for each GPU. This keeps them precompiled in the user's cache
/// directory, or in the one that CLANG_CUDA_HEADER_CACHE names. An empty value
/// turns it off.
///
/// An image is named by the options that could affect the headers. A macro on
/// the command line counts only if they mention it, and a `-I` directory rules
/// the cache out only if it hides one of them, so most projects share an image.
/// Whatever goes wrong, the headers are parsed as usual.
///
//===----------------------------------------------------------------------===//

#include "CudaHeaderCache.h"
#include "CudaHeaderImage.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/IOSandbox.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace clang;
namespace fs = llvm::sys::fs;

using Macro = decltype(PreprocessorOptions::Macros)::value_type;

static StringRef getName(const Macro &M) {
  return StringRef(M.first).take_until(
      [](char C) { return C == '=' || C == '(' || isWhitespace(C); });
}

static bool isUserDirectory(const HeaderSearchOptions::Entry &Directory) {
  return Directory.Group == frontend::Quoted ||
         Directory.Group == frontend::Angled;
}

static bool isCacheable(const CompilerInvocation &CI) {
  const FrontendOptions &Frontend = CI.getFrontendOpts();
  const PreprocessorOptions &PP = CI.getPreprocessorOpts();
  const HeaderSearchOptions &Search = CI.getHeaderSearchOpts();
  const DependencyOutputOptions &Dependencies = CI.getDependencyOutputOpts();
  bool Compiles =
      llvm::is_contained({frontend::EmitAssembly, frontend::EmitBC,
                          frontend::EmitLLVM, frontend::EmitObj},
                         Frontend.ProgramAction) &&
      Frontend.Inputs.size() == 1 &&
      Frontend.Inputs[0].getKind().getLanguage() == Language::CUDA &&
      !Frontend.Inputs[0].isPreprocessed();
  bool HeadersComeFirst = !PP.Includes.empty() &&
                          PP.Includes[0] == "__clang_cuda_runtime_wrapper.h" &&
                          PP.MacroIncludes.empty() &&
                          PP.ImplicitPCHInclude.empty();
  bool ChangesLookup = Search.ImplicitModuleMaps ||
                       !Search.VFSOverlayFiles.empty() ||
                       !PP.RemappedFiles.empty();
  bool WatchesParsing =
      !Frontend.Plugins.empty() || Dependencies.ShowHeaderIncludes ||
      CI.getCodeGenOpts().MacroDebugInfo ||
      CI.getCodeGenOpts().CoverageMapping ||
      llvm::is_contained(CI.getDiagnosticOpts().Warnings, "system-headers");
  return Compiles && HeadersComeFirst && !ChangesLookup && !WatchesParsing;
}

/// Returns \p CI less what is particular to one source file, and less the
/// macros that are not \p Relevant.
static CompilerInvocation forHeaders(CompilerInvocation CI,
                                     const llvm::StringSet<> &Relevant) {
  FrontendOptions Frontend;
  Frontend.AuxTriple = CI.getFrontendOpts().AuxTriple;
  Frontend.AuxTargetCPU = CI.getFrontendOpts().AuxTargetCPU;
  Frontend.AuxTargetFeatures = CI.getFrontendOpts().AuxTargetFeatures;
  Frontend.DashX = InputKind(Language::CUDA);
  CI.getFrontendOpts() = Frontend;

  // The base has the switches, some of which are macros, and no file names.
  CodeGenOptions CodeGen;
  static_cast<CodeGenOptionsBase &>(CodeGen) = CI.getCodeGenOpts();
  CI.getCodeGenOpts() = CodeGen;
  CI.getDependencyOutputOpts() = {};
  CI.getDiagnosticOpts() = {};
  CI.getLangOpts().CUID.clear();

  CI.getPreprocessorOpts().Includes.resize(1);
  llvm::erase_if(CI.getPreprocessorOpts().Macros, [&](const Macro &M) {
    return !Relevant.contains(getName(M));
  });
  auto &Directories = CI.getHeaderSearchOpts().UserEntries;
  llvm::erase_if(Directories, isUserDirectory);
  for (HeaderSearchOptions::Entry &Directory : Directories) {
    SmallString<128> Path(Directory.Path);
    if (!fs::make_absolute(Path))
      Directory.Path = Path.str();
  }
  return CI;
}

/// Returns an empty path if there is to be no cache.
static std::string getCacheDirectory() {
  if (auto Chosen = llvm::sys::Process::GetEnv("CLANG_CUDA_HEADER_CACHE"))
    return *Chosen;
  SmallString<128> Path;
  if (llvm::sys::path::cache_directory(Path))
    llvm::sys::path::append(Path, "clang-cdp", "cuda-headers");
  return std::string(Path);
}

static std::string getKey(const CompilerInvocation &CI) {
  // A rebuilt compiler has the same version, and may parse differently.
  std::string Compiler =
      fs::getMainExecutable("clang", reinterpret_cast<void *>(getKey));
  fs::file_status Status;
  (void)fs::status(Compiler, Status);
  auto Built = Status.getLastModificationTime().time_since_epoch().count();

  std::vector<std::string> Words = CI.getCC1CommandLine();
  llvm::append_values(Words, Compiler, llvm::itostr(Built));
  return llvm::toHex(llvm::BLAKE3::hash<16>(
      llvm::arrayRefFromStringRef(llvm::join(Words, "\n"))));
}

static std::optional<CudaHeaderImage> getImage(const CompilerInvocation &CI,
                                               StringRef Directory) {
  // pruneCache() only removes files with this prefix.
  std::string Path = (Directory + "/llvmcache-" + getKey(CI)).str();
  if (auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false))
    if (auto Image = CudaHeaderImage::open(std::move(*File)))
      return Image;

  if (fs::create_directories(Directory) || !fs::can_write(Directory))
    return std::nullopt;
  std::optional<CudaHeaderImage> Image = CudaHeaderImage::build(CI);
  if (!Image)
    return std::nullopt;
  llvm::consumeError(llvm::writeToOutput(Path, [&](raw_ostream &OS) {
    OS << Image->bytes();
    auto &File = static_cast<llvm::raw_fd_ostream &>(OS);
    File.flush();
    std::error_code Failure = File.error();
    File.clear_error();
    return llvm::errorCodeToError(Failure);
  }));
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizeBytes = 512 << 20;
  llvm::pruneCache(Directory, Policy);
  return Image;
}

/// Finds the image that was built with every macro that it mentions. Defining
/// one can bring in more text, and so more of them.
static std::optional<CudaHeaderImage> findImage(const CompilerInvocation &CI,
                                                StringRef Directory,
                                                llvm::StringSet<> &Relevant) {
  const std::vector<Macro> &Macros = CI.getPreprocessorOpts().Macros;
  // Guessing that these matter saves building an image without them.
  for (StringRef Name : llvm::map_range(Macros, getName))
    if (Name.starts_with("_") || Name == "NDEBUG")
      Relevant.insert(Name);
  while (auto Image = getImage(forHeaders(CI, Relevant), Directory)) {
    unsigned Known = Relevant.size();
    for (StringRef Name : llvm::map_range(Macros, getName))
      if (!isValidAsciiIdentifier(Name) || Image->mentions(Name))
        Relevant.insert(Name);
    if (Relevant.size() == Known)
      return Image;
  }
  return std::nullopt;
}

namespace {

/// Serves the PCH of an open image, which no other process can then take away.
/// An InMemoryFileSystem would read all of it, for a hash.
class WithImage : public llvm::vfs::ProxyFileSystem {
public:
  static constexpr llvm::StringLiteral Path = "/<CUDA headers>.pch";

  WithImage(IntrusiveRefCntPtr<FileSystem> Base, CudaHeaderImage Image)
      : ProxyFileSystem(std::move(Base)), Image(std::move(Image)) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Name) override {
    return Name.str() == Path ? PCHFile(Image.pch()).status()
                              : ProxyFileSystem::status(Name);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Name) override {
    if (Name.str() == Path)
      return std::make_unique<PCHFile>(Image.pch());
    return ProxyFileSystem::openFileForRead(Name);
  }

private:
  struct PCHFile : llvm::vfs::File {
    explicit PCHFile(StringRef Bytes) : Bytes(Bytes) {}

    llvm::ErrorOr<llvm::vfs::Status> status() override {
      return llvm::vfs::Status(Path, fs::UniqueID(~0ull, 0), {}, 0, 0,
                               Bytes.size(), fs::file_type::regular_file,
                               fs::all_read);
    }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
    getBuffer(const Twine &, int64_t, bool, bool) override {
      return llvm::MemoryBuffer::getMemBuffer(Bytes, Path,
                                              /*RequiresNullTerminator=*/false);
    }
    std::error_code close() override { return {}; }

    StringRef Bytes;
  };

  CudaHeaderImage Image;
};

} // namespace

/// The source must be first in a dependency file, and a PCH's headers would be.
static void listSourceFirst(CompilerInstance &CI) {
  DependencyOutputOptions &Opts = CI.getDependencyOutputOpts();
  const FrontendInputFile &Source = CI.getFrontendOpts().Inputs[0];
  if (Opts.OutputFile.empty() || !Source.isFile() || Source.getFile() == "-")
    return;
  auto Generator = std::make_shared<DependencyFileGenerator>(Opts);
  Generator->maybeAddDependency(
      llvm::sys::path::remove_leading_dotslash(Source.getFile()),
      /*FromModule=*/false, /*IsSystem=*/false, /*IsModuleFile=*/false,
      /*IsMissing=*/false);
  CI.addDependencyCollector(Generator);
  Opts.OutputFile.clear();
}

void clang::useCudaHeaderCache(CompilerInstance &CI) {
  auto BypassSandbox = llvm::sys::sandbox::scopedDisable();
  std::string Directory = getCacheDirectory();
  if (Directory.empty() || !isCacheable(CI.getInvocation()))
    return;
  llvm::StringSet<> Relevant;
  std::optional<CudaHeaderImage> Image =
      findImage(CI.getInvocation(), Directory, Relevant);
  if (!Image || Image->pch().empty())
    return;
  for (const auto &Entry : CI.getHeaderSearchOpts().UserEntries)
    if (isUserDirectory(Entry) && Image->isShadowedBy(Entry.Path))
      return;

  listSourceFirst(CI);
  CI.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<WithImage>(
      CI.getVirtualFileSystemPtr(), std::move(*Image)));
  PreprocessorOptions &PP = CI.getPreprocessorOpts();
  PP.ImplicitPCHInclude = WithImage::Path;
  PP.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  PP.Includes.erase(PP.Includes.begin());
  llvm::erase_if(PP.Macros,
                 [&](const Macro &M) { return Relevant.contains(getName(M)); });
}
