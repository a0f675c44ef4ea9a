//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#ifndef LLVM_CLANG_TOOLS_DRIVER_NVCCOPTIONS_H
#define LLVM_CLANG_TOOLS_DRIVER_NVCCOPTIONS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/StringSaver.h"

namespace clang {

/// Rewrites an nvcc command line as a clang++ one, with nvcc's defaults.
/// Arguments that are not nvcc's own are kept, so clang's options work too.
void translateNvccOptions(llvm::SmallVectorImpl<const char *> &Args,
                          llvm::StringSaver &Saver);

} // namespace clang

#endif // LLVM_CLANG_TOOLS_DRIVER_NVCCOPTIONS_H
