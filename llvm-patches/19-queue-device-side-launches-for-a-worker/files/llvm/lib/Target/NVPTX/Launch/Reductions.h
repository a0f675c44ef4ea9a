//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps atomic updates as cheap in a worker as in a real kernel.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_REDUCTIONS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_REDUCTIONS_H

namespace llvm {
class Function;

namespace nvptx_launch {

/// Makes one lane do a warp's atomic updates of an address that they share.
/// \p F still has the arguments and indices of a kernel.
void aggregateAtomics(Function &F, unsigned SmVersion);

/// Makes each atomic update whose result is unused a `red` instruction.
void useReductions(Function &F);

} // namespace nvptx_launch
} // namespace llvm

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_REDUCTIONS_H
