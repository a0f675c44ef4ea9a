//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The relocatable CUDA device code of a link, from clang or from nvcc.
///
/// Each translation unit is a module with a unique ID. Its object defines
/// `__fatbinwrap<ID>`, and calls `__cudaRegisterLinkedBinary<ID>` on start-up.
/// The device link defines that function.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_CUDAMODULES_H
#define LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_CUDAMODULES_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Object/OffloadBinary.h"
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace clang::cuda_link {

inline constexpr llvm::StringLiteral WrapperPrefix = "__fatbinwrap";
inline constexpr llvm::StringLiteral RegisterPrefix =
    "__cudaRegisterLinkedBinary";

/// A GPU architecture such as sm_90 or sm_90a.
struct Arch {
  unsigned Number = 0;
  char Suffix = 0;

  std::string str() const;
  bool operator<(const Arch &Other) const {
    return std::tie(Number, Suffix) < std::tie(Other.Number, Other.Suffix);
  }
};

/// A fatbinary or a piece of bitcode, and what it holds.
struct DeviceCode {
  enum Kind { Cubin, PTX, Bitcode };

  std::string Bytes;
  llvm::SmallVector<std::pair<Kind, Arch>> Images;

  /// Whether the code can be linked into an image for \p Target.
  bool serves(Arch Target) const;
};

class ModuleSet {
public:
  /// Adds the modules of an object file, a bitcode file or an archive.
  llvm::Error addFile(llvm::MemoryBufferRef File);

  /// Returns the inputs of the device link for each architecture that all the
  /// modules support. Call it once, after the last `addFile`.
  llvm::Expected<
      llvm::SmallVector<llvm::SmallVector<llvm::object::OffloadFile>>>
  planLinks(llvm::function_ref<void(const llvm::Twine &)> Warn);

  /// Whether no module needs a device link.
  bool empty() const { return Objects.empty(); }

  /// Adds to \p M the linked \p Fatbin and the functions that register it.
  void emitRegistration(llvm::Module &M, llvm::StringRef Fatbin) const;

private:
  /// An object file. It has several modules if it comes from `ld -r`.
  struct Object {
    std::string Name;
    bool InArchive = false;
    std::vector<std::string> IDs;
    std::vector<DeviceCode> Code;

    bool serves(Arch Target) const;
  };

  llvm::Error addObject(llvm::MemoryBufferRef File, llvm::StringRef Archive);
  llvm::Expected<std::vector<Arch>>
  chooseArchs(llvm::function_ref<void(const llvm::Twine &)> Warn) const;

  std::vector<Object> Objects;
  /// libcudadevrt, which nvlink leaves out unless it is used.
  std::vector<DeviceCode> Runtime;
  llvm::StringSet<> SeenIDs;
  /// The modules that an earlier device link has dealt with.
  llvm::StringSet<> LinkedIDs;
  /// An object that registers through offloading entries, if there is one.
  std::string EntryObject;
};

} // namespace clang::cuda_link

#endif // LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_CUDAMODULES_H
