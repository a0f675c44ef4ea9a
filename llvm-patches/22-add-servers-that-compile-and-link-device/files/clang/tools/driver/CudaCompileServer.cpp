//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `clang -cc1cuda-compile OPTION...` compiles device code to PTX again and
/// again, with the driver's options.
///
/// The first message is a prelude, which every source follows. Each later one
/// is the name and text of some sources, which are compiled apart and optimised
/// together. The reply is a CompileReport, and the PTX unless there was an
/// error.
///
/// A compilation starts before its request comes. It loads the headers, parses
/// the prelude, and stops at a pragma until there is a source to go on with.
///
//===----------------------------------------------------------------------===//

#include "CudaCompileReport.h"
#include "CudaHeaderCache.h"
#include "CudaServers.h"
#include "ServerChannel.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/IOSandbox.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace clang::server;
using llvm::MemoryBuffer;

static constexpr llvm::StringLiteral SourcePragma = "__clang_server_source";

/// Returns the files that were read, other than system headers.
static SmallVector<FileEntryRef> getUserFiles(const SourceManager &SM) {
  SmallVector<FileEntryRef> Files;
  for (unsigned I = 0; I != SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (Entry.isFile() &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      if (auto File = Entry.getFile().getContentCache().OrigEntry)
        Files.push_back(*File);
  }
  return Files;
}

namespace {

/// Notes the uses of files that leave no trace in the source manager.
class ProbeWatcher : public PPCallbacks {
public:
  ProbeWatcher(const SourceManager &SM, CompileReport &Report)
      : SM(SM), Report(Report) {}

  void EmbedDirective(SourceLocation Loc, StringRef, bool, OptionalFileEntryRef,
                      const LexEmbedParametersResult &) override {
    note(Loc);
  }
  void HasEmbed(SourceLocation Loc, StringRef, bool,
                OptionalFileEntryRef) override {
    note(Loc);
  }
  void HasInclude(SourceLocation Loc, StringRef, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    note(Loc);
  }

private:
  void note(SourceLocation Loc) {
    if (!SM.isInSystemHeader(Loc))
      Report.setReadsFiles();
  }

  const SourceManager &SM;
  CompileReport &Report;
};

struct Source {
  StringRef Name, Text;
};

/// Supplies the source when the prelude is parsed. With none, the run is
/// wasted.
using SourceGetter =
    llvm::function_ref<std::optional<Source>(CompilerInstance &)>;

/// Takes the output, which is empty after an error.
using OutputTaker = llvm::function_ref<void(StringRef)>;

/// A code generation action on the prelude and one source.
template <typename Base> class Compilation : public Base {
public:
  Compilation(CompileReport &Report, SourceGetter GetSource,
              OutputTaker TakeOutput)
      : Report(Report), GetSource(GetSource), TakeOutput(TakeOutput) {}

  void run(const CompilerInvocation &Invocation,
           IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
    CompilerInstance CI(std::make_shared<CompilerInvocation>(Invocation));
    CI.setVerboseOutputStream(llvm::nulls());
    CI.createVirtualFileSystem(std::move(Files));
    CI.createDiagnostics(
        Report.createConsumer(CI.getDiagnosticOpts()).release());
    CI.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(Output));
    useCudaHeaderCache(CI);
    CI.ExecuteAction(*this);
    if (!HasRun)
      TakeOutput("");
  }

protected:
  /// The output is handed over before the slow work of freeing the compiler.
  void ExecuteAction() override {
    CompilerInstance &CI = this->getCompilerInstance();
    Pragma Handler(*this);
    CI.getPreprocessor().AddPragmaHandler(&Handler);
    CI.getPreprocessor().addPPCallbacks(
        std::make_unique<ProbeWatcher>(CI.getSourceManager(), Report));
    Base::ExecuteAction();
    CI.getPreprocessor().RemovePragmaHandler(&Handler);

    HasRun = true;
    llvm::Module *M = this->getCodeGenerator()->GetModule();
    bool Succeeded = M && HasSource && !CI.getDiagnostics().hasErrorOccurred();
    if (Succeeded && !CI.getCodeGenOpts().DisableLLVMPasses)
      Report.addSymbols(*M);
    if (!getUserFiles(CI.getSourceManager()).empty())
      Report.setReadsFiles();
    TakeOutput(Succeeded ? Output.str() : "");
  }

private:
  struct Pragma : PragmaHandler {
    explicit Pragma(Compilation &Owner)
        : PragmaHandler(SourcePragma), Owner(Owner) {}
    void HandlePragma(Preprocessor &PP, PragmaIntroducer,
                      Token &Name) override {
      Owner.enterSource(PP, Name.getLocation());
    }
    Compilation &Owner;
  };

  void enterSource(Preprocessor &PP, SourceLocation Loc) {
    CompilerInstance &CI = this->getCompilerInstance();
    PP.DiscardUntilEndOfDirective();
    std::optional<Source> S = HasSource ? std::nullopt : GetSource(CI);
    if (!S)
      return;
    HasSource = true;
    // These keep the local names of linked sources apart.
    std::string Id = (S->Name + llvm::utohexstr(xxh3_64bits(S->Text))).str();
    CI.getLangOpts().CUID = Id;
    this->getCodeGenerator()->GetModule()->setSourceFileName(Id);
    FileID File = CI.getSourceManager().createFileID(
        MemoryBuffer::getMemBufferCopy(S->Text, S->Name));
    PP.EnterSourceFile(File, /*Dir=*/nullptr, Loc);
  }

  CompileReport &Report;
  SourceGetter GetSource;
  OutputTaker TakeOutput;
  SmallString<0> Output;
  bool HasSource = false, HasRun = false;
};

} // namespace

/// Whether a file that was read from \p Start on may be different now.
static bool mayHaveChanged(FileEntryRef File, time_t Start) {
  llvm::sys::fs::file_status Now;
  time_t Then = File.getModificationTime();
  return llvm::sys::fs::status(File.getName(), Now) ||
         llvm::sys::toTimeT(Now.getLastModificationTime()) != Then ||
         Then + 1 >= Start;
}

static void reply(CompileReport &Report, StringRef PTX) {
  send({std::move(Report).toJSON(), PTX});
}

/// Compiles the first source of \p Request with the bitcode of the others.
static void serve(CompilerInvocation Invocation, const Message &Request) {
  auto Bitcode = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::getRealFileSystem());
  Files->pushOverlay(Bitcode);
  CompilerInvocation Unoptimised = Invocation;
  Unoptimised.getCodeGenOpts().DisableLLVMPasses = true;

  CompileReport Report;
  size_t Index = 0;
  auto GetSource = [&](CompilerInstance &) {
    return Source{Request[Index], Request[Index + 1]};
  };
  for (Index = 2; Index + 1 < Request.size(); Index += 2) {
    std::string Path = "/<source " + llvm::utostr(Index / 2) + ">.bc";
    Invocation.getCodeGenOpts().LinkBitcodeFiles.push_back({Path});
    Compilation<EmitBCAction>(Report, GetSource, [&](StringRef Output) {
      Bitcode->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Output));
    }).run(Unoptimised, Files);
  }
  Index = 0;
  Compilation<EmitAssemblyAction>(Report, GetSource, [&](StringRef PTX) {
    reply(Report, PTX);
  }).run(Invocation, Files);
}

/// Starts on the next request before it comes, and again if that was in vain.
static void serveNext(const CompilerInvocation &Invocation) {
  time_t Start = std::time(nullptr);
  std::optional<Message> Request;
  bool IsServed = false;
  CompileReport Report;
  auto Await = [&](CompilerInstance &CI) -> std::optional<Source> {
    if (Request || CI.getDiagnostics().hasErrorOccurred())
      return std::nullopt;
    Request = receive();
    auto IsStale = [&](FileEntryRef F) { return mayHaveChanged(F, Start); };
    IsServed = Request->size() == 2 && !Report.readsFiles() &&
               none_of(getUserFiles(CI.getSourceManager()), IsStale);
    if (!IsServed)
      return std::nullopt;
    return Source{(*Request)[0], (*Request)[1]};
  };
  Compilation<EmitAssemblyAction>(Report, Await, [&](StringRef PTX) {
    if (IsServed)
      reply(Report, PTX);
  }).run(Invocation, llvm::vfs::getRealFileSystem());
  if (!IsServed)
    serve(Invocation, Request ? *Request : receive());
}

int clang::server::compileCuda(ArrayRef<const char *> Args, const char *Argv0) {
  auto BypassSandbox = llvm::sys::sandbox::scopedDisable();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();

  SmallVector<const char *> DriverArgs = {Argv0, "--driver-mode=g++"};
  llvm::append_range(DriverArgs, Args);
  llvm::append_values(DriverArgs, "--cuda-device-only", "-xcuda", "prelude");
  DiagnosticOptions DiagOpts;
  auto Diags = CompilerInstance::createDiagnostics(
      *llvm::vfs::getRealFileSystem(), DiagOpts);
  auto Invocation = createInvocation(DriverArgs, {Diags});
  if (!Invocation || Diags->hasErrorOccurred())
    return 1;

  FrontendOptions &Frontend = Invocation->getFrontendOpts();
  SmallVector<const char *> LLVMArgs = {Argv0};
  for (const std::string &Arg : Frontend.LLVMArgs)
    LLVMArgs.push_back(Arg.c_str());
  llvm::cl::ParseCommandLineOptions(LLVMArgs.size(), LLVMArgs.data());

  std::string Prelude =
      receive()[0] + "\n\n#pragma " + SourcePragma.str() + "\n";
  Frontend.Inputs = {FrontendInputFile(
      llvm::MemoryBufferRef(Prelude, "prelude"), InputKind(Language::CUDA))};
  Frontend.ProgramAction = frontend::EmitAssembly;
  Frontend.DisableFree = false;
  Invocation->getCodeGenOpts().DisableFree = false;
  Invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
  endWithClient();
  for (;;)
    serveNext(*Invocation);
}
