//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Bounds the launches of a root, so that a grid with few makes them real.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_HABITS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_HABITS_H

#include "Graph.h"

namespace llvm::nvptx_launch {

/// Returns the RootHabits.
unsigned findHabits(Kernel &Root);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_HABITS_H
