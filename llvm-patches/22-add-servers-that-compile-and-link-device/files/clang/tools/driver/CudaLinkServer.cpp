//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `clang -cc1cuda-link LIBRARY` assembles and links device code with the
/// nvJitLink in LIBRARY, which stays loaded and out of the client's process.
///
/// A request is nvJitLink's options, a line each, and then the name and content
/// of each input. The reply is the errors and the cubin, which is empty if the
/// link failed.
///
//===----------------------------------------------------------------------===//

#include "ServerChannel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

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
  for (StringRef Option : split(Request[0], '\n'))
    Options.push_back(StringSaver(Allocator).save(Option).data());

  void *Link = nullptr;
  bool Linked = call("Create", &Link, uint32_t(Options.size()), Options.data());
  for (size_t I = 1; Linked && I + 1 < Request.size(); I += 2)
    Linked = call("AddData", Link, AnyInput, Request[I + 1].data(),
                  Request[I + 1].size(), Request[I].c_str());
  Linked = Linked && call("Complete", Link);
  send({fetch(Link, "ErrorLog").c_str(),
        Linked ? fetch(Link, "LinkedCubin") : ""});
  call("Destroy", &Link);
}

int clang::server::linkCuda(ArrayRef<const char *> Args) {
  std::string Error = "expected the path of nvJitLink";
  sys::DynamicLibrary Library;
  if (Args.size() == 1)
    Library = sys::DynamicLibrary::getPermanentLibrary(Args[0], &Error);
  if (!Library.isValid()) {
    errs() << "error: " << Error << '\n';
    return 1;
  }
  for (;;)
    NvJitLink(Library).serve(receive());
}
