//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tells the programmer what became of each launch and each wait.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_REPORTS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_REPORTS_H

#include "Graph.h"

namespace llvm::nvptx_launch {

void remarkOnLaunches(Module &M, Graph &G);

/// Reports each wait in a kernel that no worker can run, or that a call
/// through a pointer or a recursive call may reach.
void diagnoseWaits(Module &M, Graph &G);

/// Makes the waits that no kernel here reaches a link error if another does.
void poisonWaits(Module &M);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_REPORTS_H
