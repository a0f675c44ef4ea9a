//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host compilation of a CUDA file needs its fatbinary only after parsing,
/// so it can run beside the device jobs. Its diagnostics are held back until
/// its turn comes, and dropped if that never does.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_DRIVER_EARLYHOSTJOB_H
#define LLVM_CLANG_LIB_DRIVER_EARLYHOSTJOB_H

#include "clang/Basic/PendingFile.h"
#include "clang/Driver/Job.h"
#include "llvm/Support/FileUtilities.h"
#include <future>

namespace clang::driver {

class EarlyHostJob {
public:
  /// Starts the host job that the device job \p Now leads to, if there is one.
  static std::unique_ptr<EarlyHostJob> start(const JobList &Jobs,
                                             const Command &Now);

  EarlyHostJob(const Command &Job, StringRef Fatbinary)
      : Job(Job), Fatbinary(Fatbinary) {}
  ~EarlyHostJob();

  bool is(const Command &Other) const { return &Other == &Job; }

  /// Takes the place of Command::Execute(), once the device jobs have passed.
  int finish(std::string &Error);

private:
  const Command &Job;
  PendingFile Fatbinary;
  SmallString<128> LogPath;
  llvm::FileRemover LogRemover;
  std::string Failure;
  std::future<int> Result;
};

} // namespace clang::driver

#endif // LLVM_CLANG_LIB_DRIVER_EARLYHOSTJOB_H
