//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The waits that need no worker.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_WAITS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_WAITS_H

#include "llvm/IR/PassManager.h"

namespace llvm::nvptx_launch {

/// Removes each wait that nothing can observe. A wait always succeeds.
void dropTrailingWaits(Function &F, FunctionAnalysisManager &FAM);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_WAITS_H
