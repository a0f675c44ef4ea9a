//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The streams that a kernel creates.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_STREAMS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_STREAMS_H

#include "llvm/IR/Function.h"

namespace llvm::nvptx_launch {

/// Removes the StreamMarkers that order nothing. Returns false if another block
/// may get one of the rest.
bool simplifyStreams(Function &F);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_STREAMS_H
