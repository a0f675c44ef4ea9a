//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The buffers that hold a launch's arguments.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_ARGUMENTS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_ARGUMENTS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::nvptx_launch {

/// Where a kernel's parameters are in a parameter buffer.
struct ArgumentLayout {
  explicit ArgumentLayout(const Function &Kernel);

  SmallVector<uint64_t> Offsets;
  uint64_t Size = 0;
  /// If so, a real buffer is laid out otherwise, in a way that varies by GPU.
  bool IsOveraligned = false;
};

AllocaInst *createArgumentBuffer(Function &F, uint64_t Size);

/// Returns a new buffer that holds \p Values as the arguments of \p Kernel.
AllocaInst *packArguments(IRBuilder<> &B, const Function &Kernel,
                          ArrayRef<Value *> Values);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_ARGUMENTS_H
