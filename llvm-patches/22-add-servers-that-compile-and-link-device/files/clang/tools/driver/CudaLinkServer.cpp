//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `clang -cc1cuda-link LIBRARY PTXAS` assembles and links device code, out of
/// the client's process. The nvJitLink in LIBRARY stays loaded.
///
/// A request is "link", nvJitLink's options, and the name and content of each
/// input, which is read from the named file if empty; or "assemble", the
/// options of ptxas, and some PTX. Options are a line each. The reply is a log
/// and the cubin, which is empty after a failure. Both tools also print errors.
/// If either crashes, the server ends.
///
//===----------------------------------------------------------------------===//

#include "CudaServers.h"
#include "ServerChannel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/IOSandbox.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

using namespace llvm;
using namespace clang::server;

namespace {

class NvJitLink {
public:
  explicit NvJitLink(sys::DynamicLibrary Library) : Library(Library) {}
  void serve(const Message &Request);

private:
  /// Returns whether the call succeeded.
  template <typename... Types> bool call(const Twine &Name, Types... Args) {
    std::string Symbol = ("nvJitLink" + Name).str();
    void *Function = Library.getAddressOfSymbol(Symbol.c_str());
    if (!Function)
      reportFatalUsageError("this toolkit's nvJitLink is too old: it has no " +
                            Twine(Symbol));
    return reinterpret_cast<int (*)(Types...)>(Function)(Args...) == 0;
  }

  std::string fetch(void *Link, StringRef What) {
    size_t Size = 0;
    call("Get" + What + "Size", Link, &Size);
    std::string Bytes(Size, '\0');
    if (Size)
      call("Get" + What, Link, Bytes.data());
    return Bytes;
  }

  sys::DynamicLibrary Library;
};

} // namespace

void NvJitLink::serve(const Message &Request) {
  constexpr int AnyInput = 10;
  BumpPtrAllocator Allocator;
  SmallVector<const char *> Options;
  for (StringRef Option : split(Request[1], '\n'))
    Options.push_back(StringSaver(Allocator).save(Option).data());

  void *Link = nullptr;
  bool Linked = call("Create", &Link, uint32_t(Options.size()), Options.data());
  for (size_t I = 2; Linked && I + 1 < Request.size(); I += 2)
    Linked = Request[I + 1].empty()
                 ? call("AddFile", Link, AnyInput, Request[I].c_str())
                 : call("AddData", Link, AnyInput, Request[I + 1].data(),
                        Request[I + 1].size(), Request[I].c_str());
  Linked = Linked && call("Complete", Link);
  send({fetch(Link, "ErrorLog").c_str(),
        Linked ? fetch(Link, "LinkedCubin") : ""});
  call("Destroy", &Link);
}

/// What nvJitLink's `-r` makes would lose its shared memory in the next link.
static void assemble(StringRef Ptxas, const Message &Request) {
  ExitOnError Check("error: cannot run ptxas: ");
  SmallString<128> Input, Output;
  Check(errorCodeToError(sys::fs::createTemporaryFile("jit", "ptx", Input)));
  Check(errorCodeToError(sys::fs::createTemporaryFile("jit", "o", Output)));
  std::string Cubin, Failure;
  {
    FileRemover InputRemover(Input), OutputRemover(Output);
    Check(writeToOutput(Input, [&](raw_ostream &OS) {
      OS << Request[2];
      return Error::success();
    }));
    SmallVector<StringRef> Args = {Ptxas, "-c", Input, "-o", Output};
    append_range(Args, split(Request[1], '\n'));
    std::optional<StringRef> NoInput[] = {"", std::nullopt, std::nullopt};
    if (!sys::ExecuteAndWait(Ptxas, Args, std::nullopt, NoInput, 0, 0,
                             &Failure))
      Cubin =
          Check(errorOrToExpected(MemoryBuffer::getFile(Output)))->getBuffer();
  }
  // The client then sees what it does when nvJitLink crashes.
  if (!Failure.empty())
    Check(createStringError(Failure));
  send({"", Cubin});
}

int clang::server::linkCuda(ArrayRef<const char *> Args) {
  auto BypassSandbox = sys::sandbox::scopedDisable();
  std::string Error = "expected the paths of nvJitLink and ptxas";
  sys::DynamicLibrary Library;
  if (Args.size() == 2)
    Library = sys::DynamicLibrary::getPermanentLibrary(Args[0], &Error);
  if (!Library.isValid()) {
    errs() << "error: " << Error << '\n';
    return 1;
  }
#ifdef SIGCHLD
  // A client that ignores this passes that on, and no child could be awaited.
  std::signal(SIGCHLD, SIG_DFL);
#endif
  endWithClient();
  for (;;) {
    Message Request = receive();
    if (Request[0] == "assemble")
      assemble(Args[1], Request);
    else
      NvJitLink(Library).serve(Request);
  }
}
