//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lets a process start before one of its inputs has been written. Beside the
/// file is a marker, which is locked meanwhile and is not empty on success.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_BASIC_PENDINGFILE_H
#define LLVM_CLANG_BASIC_PENDINGFILE_H

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/IOSandbox.h"
#include "llvm/Support/raw_ostream.h"

namespace clang {

class PendingFile {
public:
  explicit PendingFile(const llvm::Twine &Path)
      : MarkerPath(getMarkerPath(Path)) {}
  ~PendingFile() {
    if (Marker)
      (void)llvm::sys::fs::remove(MarkerPath);
  }

  /// Makes await() block. Returns false if it cannot.
  bool announce() {
    if (llvm::sys::fs::openFileForWrite(MarkerPath, FD,
                                        llvm::sys::fs::CD_CreateNew))
      return false;
    Marker = std::make_unique<llvm::raw_fd_ostream>(FD, /*shouldClose=*/true);
    return !llvm::sys::fs::lockFile(FD);
  }

  void settle(bool IsWritten) {
    if (IsWritten)
      *Marker << '\n';
    Marker->close();
    Marker->clear_error();
  }

  /// Returns false if \p Path was announced and will never be written.
  static bool await(const llvm::Twine &Path) {
    namespace fs = llvm::sys::fs;
    auto BypassSandbox = llvm::sys::sandbox::scopedDisable();
    int FD;
    if (fs::openFileForWrite(getMarkerPath(Path), FD, fs::CD_OpenExisting))
      return true;
    llvm::raw_fd_ostream Closer(FD, /*shouldClose=*/true);
    fs::file_status Status;
    return !fs::lockFile(FD) && !fs::status(FD, Status) && Status.getSize();
  }

private:
  static std::string getMarkerPath(const llvm::Twine &Path) {
    return (Path + ".pending").str();
  }

  std::string MarkerPath;
  int FD = -1;
  std::unique_ptr<llvm::raw_fd_ostream> Marker;
};

} // namespace clang

#endif // LLVM_CLANG_BASIC_PENDINGFILE_H
