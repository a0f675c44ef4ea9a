//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes that queue device-side kernel launches and lower device-side
/// waits.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_LAUNCHOPT_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_LAUNCHOPT_H

#include "llvm/IR/PassManager.h"

namespace llvm {

/// Records on each kernel whether its launches may be queued, so that the
/// choice made for its file holds at link time too.
class NVPTXMarkLaunchesPass : public PassInfoMixin<NVPTXMarkLaunchesPass> {
public:
  explicit NVPTXMarkLaunchesPass(bool IsOnByDefault)
      : IsOnByDefault(IsOnByDefault) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  bool IsOnByDefault;
};

class NVPTXLaunchOptPass : public PassInfoMixin<NVPTXLaunchOptPass> {
public:
  explicit NVPTXLaunchOptPass(unsigned SmVersion) : SmVersion(SmVersion) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  unsigned SmVersion;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_LAUNCHOPT_H
