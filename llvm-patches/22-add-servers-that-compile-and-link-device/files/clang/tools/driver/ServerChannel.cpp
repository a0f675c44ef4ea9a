//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ServerChannel.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#ifdef LLVM_ON_UNIX
#include <poll.h>
#include <thread>
#endif

using namespace llvm;

static void fill(MutableArrayRef<char> Bytes) {
  while (!Bytes.empty()) {
    auto Count = expectedToOptional(
        sys::fs::readNativeFile(sys::fs::getStdinHandle(), Bytes));
    if (!Count || !*Count)
      sys::Process::Exit(0, /*NoCleanup=*/true);
    Bytes = Bytes.drop_front(*Count);
  }
}

static uint32_t receiveNumber() {
  char Bytes[sizeof(uint32_t)];
  fill(Bytes);
  return support::endian::read32le(Bytes);
}

clang::server::Message clang::server::receive() {
  Message Strings(receiveNumber());
  for (std::string &String : Strings) {
    String.resize(receiveNumber());
    fill({String.data(), String.size()});
  }
  return Strings;
}

void clang::server::send(ArrayRef<StringRef> Strings) {
  raw_fd_ostream Socket(/*fd=*/0, /*shouldClose=*/false);
  support::endian::Writer Numbers(Socket, endianness::little);
  Numbers.write<uint32_t>(Strings.size());
  for (StringRef String : Strings) {
    Numbers.write<uint32_t>(String.size());
    Socket << String;
  }
}

void clang::server::endWithClient() {
#ifdef LLVM_ON_UNIX
  std::thread([] {
    // A hang-up is reported without being asked for.
    pollfd Socket = {};
    while (poll(&Socket, 1, /*timeout=*/-1) < 0)
      ;
    sys::Process::Exit(0, /*NoCleanup=*/true);
  }).detach();
#endif
}
