//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#ifndef LLVM_CLANG_TOOLS_DRIVER_CUDASERVERS_H
#define LLVM_CLANG_TOOLS_DRIVER_CUDASERVERS_H

#include "llvm/ADT/ArrayRef.h"

namespace clang::server {

/// These return only if they cannot start.
int compileCuda(llvm::ArrayRef<const char *> Args, const char *Argv0);
int linkCuda(llvm::ArrayRef<const char *> Args);

} // namespace clang::server

#endif // LLVM_CLANG_TOOLS_DRIVER_CUDASERVERS_H
