//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#ifndef LLVM_CLANG_TOOLS_DRIVER_CUDAHEADERCACHE_H
#define LLVM_CLANG_TOOLS_DRIVER_CUDAHEADERCACHE_H

namespace clang {

class CompilerInstance;

/// Makes \p CI load CUDA's implicit headers precompiled, if that cannot change
/// its result. It must have a file system, and no file manager yet.
void useCudaHeaderCache(CompilerInstance &CI);

} // namespace clang

#endif // LLVM_CLANG_TOOLS_DRIVER_CUDAHEADERCACHE_H
