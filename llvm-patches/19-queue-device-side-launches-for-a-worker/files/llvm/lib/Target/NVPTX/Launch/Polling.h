//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds loops that may be waiting for another grid.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_POLLING_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_POLLING_H

namespace llvm {
class Function;

namespace nvptx_launch {

/// Whether a loop of \p F may end only once another grid has made progress.
bool mayPoll(Function &F);

} // namespace nvptx_launch
} // namespace llvm

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_POLLING_H
