//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "EarlyHostJob.h"
#include "clang/Driver/Action.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Threading.h"

using namespace clang;
using namespace clang::driver;

static StringRef getFatbinary(const Command &Job) {
  const llvm::opt::ArgStringList &Args = Job.getArguments();
  const auto *Option = llvm::find(Args, StringRef("-fcuda-include-gpubinary"));
  return Option == Args.end() ? "" : Option[1];
}

/// Whether the job only compiles a file that no other job writes.
static bool startsFromSource(const Command &Job) {
  return !Job.getInputInfos().empty() &&
         llvm::all_of(Job.getInputInfos(), [](const InputInfo &Input) {
           return Input.getType() == types::TY_CUDA_FATBIN ||
                  (Input.getType() == types::TY_CUDA && Input.isFilename() &&
                   llvm::sys::fs::is_regular_file(Input.getFilename()));
         });
}

std::unique_ptr<EarlyHostJob> EarlyHostJob::start(const JobList &Jobs,
                                                  const Command &Now) {
  auto IsDevice = [](const Command &Job) {
    return Job.getSource().isDeviceOffloading(Action::OFK_Cuda);
  };
  auto Here = llvm::find_if(Jobs, [&](auto &Job) { return &Job == &Now; });
  auto Host = std::find_if_not(Here, Jobs.end(), IsDevice);
  if (Host == Here || Host == Jobs.end() || getFatbinary(*Host).empty() ||
      !startsFromSource(*Host) ||
      llvm::hardware_concurrency().compute_thread_count() < 2)
    return nullptr;

  auto Early = std::make_unique<EarlyHostJob>(*Host, getFatbinary(*Host));
  if (!Early->Fatbinary.announce() ||
      llvm::sys::fs::createTemporaryFile("host", "log", Early->LogPath))
    return nullptr;
  Early->LogRemover.setFile(Early->LogPath);
  Early->Result = std::async(std::launch::async, [&Self = *Early] {
    bool DidNotStart = false;
    int Status = Self.Job.Execute({std::nullopt, std::nullopt, Self.LogPath},
                                  &Self.Failure, &DidNotStart);
    return DidNotStart ? 1 : Status;
  });
  return Early;
}

EarlyHostJob::~EarlyHostJob() {
  if (Result.valid()) {
    Fatbinary.settle(/*IsWritten=*/false);
    Result.wait();
  }
}

int EarlyHostJob::finish(std::string &Error) {
  Fatbinary.settle(/*IsWritten=*/true);
  int Status = Result.get();
  if (auto Log = llvm::MemoryBuffer::getFile(LogPath))
    llvm::errs() << (*Log)->getBuffer();
  Error = Failure;
  return Status;
}
