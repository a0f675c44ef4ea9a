//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#ifndef LLVM_CLANG_LIB_CODEGEN_CGCUDADEVICELAUNCH_H
#define LLVM_CLANG_LIB_CODEGEN_CGCUDADEVICELAUNCH_H

#include "llvm/ADT/StringRef.h"

namespace clang::CodeGen::device_launch {

/// The function attribute that marks a device stub.
inline constexpr llvm::StringLiteral StubAttr = "cuda-device-stub";

/// The parameters of a device stub. The kernel's own follow from `FirstArg`.
///
/// A call to a stub has `!srcloc` metadata with one location per argument.
enum StubParam : unsigned { Kernel, Grid, Block, SharedMem, Stream, FirstArg };

} // namespace clang::CodeGen::device_launch

#endif // LLVM_CLANG_LIB_CODEGEN_CGCUDADEVICELAUNCH_H
