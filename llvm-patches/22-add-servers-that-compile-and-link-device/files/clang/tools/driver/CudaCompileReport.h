//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#ifndef LLVM_CLANG_TOOLS_DRIVER_CUDACOMPILEREPORT_H
#define LLVM_CLANG_TOOLS_DRIVER_CUDACOMPILEREPORT_H

#include "clang/Basic/Diagnostic.h"
#include "llvm/Support/JSON.h"

namespace llvm {
class Module;
} // namespace llvm

namespace clang::server {

/// What a client is told about a compilation, besides its PTX.
class CompileReport {
public:
  /// Returns a consumer that adds to this report.
  std::unique_ptr<DiagnosticConsumer> createConsumer(DiagnosticOptions &Opts);

  /// Adds the kernels of \p M and the symbols that it needs from a linker.
  void addSymbols(const llvm::Module &M);

  /// Says that the result depends on more than the request.
  void setReadsFiles() { ReadsFiles = true; }
  bool readsFiles() const { return ReadsFiles; }

  std::string toJSON() &&;

private:
  class Consumer;

  std::string Log;
  llvm::raw_string_ostream LogStream{Log};
  llvm::json::Array Diagnostics, Kernels, Undefined;
  bool ReadsFiles = false;
};

} // namespace clang::server

#endif // LLVM_CLANG_TOOLS_DRIVER_CUDACOMPILEREPORT_H
