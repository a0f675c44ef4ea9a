//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
#ifndef LLVM_CLANG_TOOLS_DRIVER_CUDAHEADERIMAGE_H
#define LLVM_CLANG_TOOLS_DRIVER_CUDAHEADERIMAGE_H

#include "clang/Basic/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>
#include <optional>

namespace clang {

class CompilerInvocation;

/// A precompiled header, with a record of everything that it depended on.
class CudaHeaderImage {
public:
  /// Precompiles the `-include` files of \p Invocation.
  static std::optional<CudaHeaderImage>
  build(const CompilerInvocation &Invocation);

  /// Reads what bytes() returned, unless it is damaged or a header has changed.
  static std::optional<CudaHeaderImage>
  open(std::unique_ptr<llvm::MemoryBuffer> Bytes);

  StringRef bytes() const { return Bytes->getBuffer(); }

  /// This is empty if the headers gave a diagnostic, which would be lost.
  StringRef pch() const { return Parts[PCH]; }

  /// Whether a macro of this name could have affected the headers.
  bool mentions(StringRef Identifier) const;

  /// Whether searching \p Directory first would find another header.
  bool isShadowedBy(StringRef Directory) const;

private:
  /// The PCH is first, for its alignment. Those between are lists of lines.
  enum Part {
    PCH,
    Stamps,
    HeaderNames,
    Resolutions,
    Identifiers,
    Checksum,
    PartCount
  };

  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  StringRef Parts[PartCount];
};

} // namespace clang

#endif // LLVM_CLANG_TOOLS_DRIVER_CUDAHEADERIMAGE_H
