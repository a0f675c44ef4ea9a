//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host's view of a CUDA `__managed__` variable: a pointer, which the
/// runtime sets when it loads the module.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGCUDAMANAGEDVARS_H
#define LLVM_CLANG_LIB_CODEGEN_CGCUDAMANAGEDVARS_H

#include <cstdint>

namespace llvm {
class GlobalVariable;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace clang::CodeGen {

/// Makes each use of \p Var go through \p Pointer, loading the module on first
/// use. Returns the variable in which the caller must keep the module's handle.
llvm::GlobalVariable *replaceCudaManagedVar(llvm::GlobalVariable &Var,
                                            llvm::GlobalVariable &Pointer);

/// Tells the runtime to point \p Pointer at the device variable \p Name.
void emitCudaManagedVarRegistration(llvm::IRBuilderBase &B, llvm::Value *Handle,
                                    llvm::GlobalVariable &Pointer,
                                    llvm::Value *Name, uint64_t Size);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGCUDAMANAGEDVARS_H
