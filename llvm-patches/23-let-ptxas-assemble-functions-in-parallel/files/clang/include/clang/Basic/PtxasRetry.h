//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#ifndef LLVM_CLANG_BASIC_PTXASRETRY_H
#define LLVM_CLANG_BASIC_PTXASRETRY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <initializer_list>

namespace clang {

/// On some valid loops, CUDA 13.0's ptxas reads the word before an array, and
/// crashes if that is large. With another number of threads, its heap is laid
/// out otherwise.
///
/// Takes the \p Status of a run from sys::ExecuteAndWait(). After a crash,
/// calls \p RunWith with one more option until that succeeds, three times at
/// most.
inline int
retryPtxasIfCrashed(int Status,
                    llvm::function_ref<int(const char *Option)> RunWith) {
  constexpr int Crashed = -2;
  for (const char *Option :
       {"--split-compile=2", "--split-compile=1", "--split-compile=3"})
    if (Status == Crashed && RunWith(Option) == 0)
      return 0;
  return Status;
}

} // namespace clang

#endif // LLVM_CLANG_BASIC_PTXASRETRY_H
