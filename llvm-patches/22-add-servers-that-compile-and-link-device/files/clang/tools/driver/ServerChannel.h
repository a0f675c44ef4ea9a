//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How the `-cc1cuda-*` servers talk to the program that started them, over a
/// socket on standard input. A message is a count of strings, and then each
/// string after its length. The numbers are 32-bit and little-endian.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_TOOLS_DRIVER_SERVERCHANNEL_H
#define LLVM_CLANG_TOOLS_DRIVER_SERVERCHANNEL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace clang::server {

using Message = std::vector<std::string>;

/// Waits for a message. The process exits when the client hangs up.
Message receive();

void send(llvm::ArrayRef<llvm::StringRef> Strings);

/// Ends the process as soon as the client hangs up, however busy it is.
void endWithClient();

} // namespace clang::server

#endif // LLVM_CLANG_TOOLS_DRIVER_SERVERCHANNEL_H
