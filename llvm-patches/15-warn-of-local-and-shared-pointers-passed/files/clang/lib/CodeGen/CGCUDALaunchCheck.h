//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#ifndef LLVM_CLANG_LIB_CODEGEN_CGCUDALAUNCHCHECK_H
#define LLVM_CLANG_LIB_CODEGEN_CGCUDALAUNCHCHECK_H

namespace llvm {
class Module;
} // namespace llvm

namespace clang {
class DiagnosticsEngine;

namespace CodeGen {

/// Warns of each device-side launch in \p M that passes a pointer to the
/// parent's local or shared memory.
void checkDeviceLaunchArguments(const llvm::Module &M,
                                DiagnosticsEngine &Diags);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGCUDALAUNCHCHECK_H
