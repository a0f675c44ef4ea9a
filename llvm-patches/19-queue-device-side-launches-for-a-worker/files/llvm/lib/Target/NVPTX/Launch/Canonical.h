//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rewrites a kernel's calls of the device runtime into the few that a queue
/// has.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_CANONICAL_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_CANONICAL_H

#include "llvm/IR/PassManager.h"
#include <string>

namespace llvm {
class Value;

namespace nvptx_launch {

/// Why a kernel's launches stay real. Each completes "the kernel ...".
struct Hindrances {
  /// They cannot be queued, and no worker can run the kernel.
  std::string Obstacle;
  /// They are queued only where a wait needs it.
  std::string Objection;

  void obstruct(const Twine &Why) {
    if (Obstacle.empty())
      Obstacle = Why.str();
  }
  void object(const Twine &Why) {
    if (Objection.empty())
      Objection = Why.str();
  }
};

/// Returns the kernels that \p V may be, or none if that is not known.
SmallVector<Function *, 1> findKernels(Value *V);

/// Makes each launch one LaunchMarker, each new stream a StreamMarker, and the
/// last error a variable. \p F is of no further use if there is an obstacle.
void canonicalise(Function &F, Hindrances &H, FunctionAnalysisManager &FAM);

} // namespace nvptx_launch
} // namespace llvm

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_CANONICAL_H
