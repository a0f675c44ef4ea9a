//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CudaCompileReport.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/NVPTXSymbols.h"

using namespace clang;
using namespace clang::server;
namespace json = llvm::json;

static std::string toText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static StringRef getSeverity(DiagnosticsEngine::Level Level) {
  if (Level >= DiagnosticsEngine::Error)
    return "error";
  return Level == DiagnosticsEngine::Warning ? "warning" : "note";
}

class CompileReport::Consumer : public TextDiagnosticPrinter {
public:
  Consumer(CompileReport &Report, DiagnosticOptions &Opts)
      : TextDiagnosticPrinter(Report.LogStream, Opts), Report(Report) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    json::Object Entry{{"severity", getSeverity(Level)},
                       {"message", toText(Message)}};
    if (Info.hasSourceManager()) {
      const SourceManager &SM = Info.getSourceManager();
      if (PresumedLoc Place = SM.getPresumedLoc(Info.getLocation());
          Place.isValid()) {
        Entry["file"] = toText(Place.getFilename());
        Entry["line"] = Place.getLine();
        Entry["column"] = Place.getColumn();
      }
    }
    Report.Diagnostics.push_back(std::move(Entry));
  }

private:
  CompileReport &Report;
};

std::unique_ptr<DiagnosticConsumer>
CompileReport::createConsumer(DiagnosticOptions &Opts) {
  return std::make_unique<Consumer>(*this, Opts);
}

/// The name is qualified and has template arguments, but no parameters.
static json::Object describe(const llvm::GlobalValue &Value) {
  std::string Symbol = Value.getName().str(), Name = llvm::demangle(Symbol);
  llvm::ItaniumPartialDemangler Demangler;
  if (!Demangler.partialDemangle(Symbol.c_str()))
    if (char *Function = Demangler.getFunctionName(nullptr, nullptr)) {
      Name = Function;
      std::free(Function);
    }
  return json::Object{
      {"symbol", toText(Symbol)},
      {"name", toText(Name)},
      {"is_device_runtime", isa<llvm::Function>(Value) &&
                                llvm::nvptx_launch::isDeviceRuntime(Symbol)}};
}

void CompileReport::addSymbols(const llvm::Module &M) {
  for (const llvm::GlobalValue &Value : M.global_values()) {
    auto *F = dyn_cast<llvm::Function>(&Value);
    if (Value.isDeclaration()) {
      if (!Value.use_empty() && !(F && F->isIntrinsic()) &&
          !llvm::nvptx_launch::isSystemCall(Value.getName()))
        Undefined.push_back(describe(Value));
    } else if (F && F->getCallingConv() == llvm::CallingConv::PTX_Kernel &&
               !F->hasLocalLinkage()) {
      Kernels.push_back(describe(Value));
    }
  }
}

std::string CompileReport::toJSON() && {
  json::Value Report = json::Object{{"log", toText(Log)},
                                    {"diagnostics", std::move(Diagnostics)},
                                    {"kernels", std::move(Kernels)},
                                    {"undefined", std::move(Undefined)},
                                    {"reads_files", ReadsFiles}};
  return llvm::formatv("{0}", Report);
}
