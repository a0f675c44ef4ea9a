//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds the workers of a module, and makes its root kernels queue for them.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_WORKERS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_WORKERS_H

#include "Graph.h"

namespace llvm::nvptx_launch {

/// The runtime must have been linked.
void buildWorkers(Module &M, Graph &G, FunctionAnalysisManager &FAM);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_WORKERS_H
