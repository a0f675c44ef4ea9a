//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The functions that NVIDIA supplies to device code.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_SUPPORT_NVPTXSYMBOLS_H
#define LLVM_SUPPORT_NVPTXSYMBOLS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace llvm::nvptx_launch {

/// Whether the driver gives \p Symbol to every module.
inline bool isSystemCall(StringRef Symbol) {
  return is_contained<StringRef>({"__assertfail", "free", "malloc", "vprintf"},
                                 Symbol);
}

/// Whether \p Symbol is named as libcudadevrt's are.
inline bool isDeviceRuntime(StringRef Symbol) {
  Symbol = Symbol.ltrim('_');
  return Symbol.consume_front("cuda") && !Symbol.empty() &&
         isUpper(Symbol.front());
}

} // namespace llvm::nvptx_launch

#endif // LLVM_SUPPORT_NVPTXSYMBOLS_H
