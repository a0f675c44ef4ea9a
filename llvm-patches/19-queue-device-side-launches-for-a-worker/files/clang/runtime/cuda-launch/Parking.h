//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tasks that a round cannot run.
///
/// Such a task is parked with the rest of its stream. When nothing else is
/// left, the round's captain makes the real launches and, as a tail, launches
/// the next round, with larger teams if some task needs them.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_PARKING_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_PARKING_H

#include "Team.h"

/// Parks a task, unless it fits after all.
OUTLINE bool parkIfNeeded(U32 Id, U32 Parent) {
  Task &T = taskAt(Id);
  Root &R = ourRoot();
  if (!(T.Head.Flags & Large)) {
    const KernelDescriptor &K = Us.Worker->Kernels[T.Head.Kernel];
    Room Needed = roomNeeded(K, shapeAt(Id, K)->threads(), T.Head.Extent);
    if (fits(Needed, ourRoom()))
      return false;
    if (fits(Needed, limitsOf(*Us.Worker))) {
      fetchMax(R.Wanted.Threads, Needed.Threads);
      fetchMax(R.Wanted.Shared, Needed.Shared);
    } else {
      T.Head.Flags |= Large;
    }
  }
  T.Links.Parent = Parent;
  fetchAdd(R.ParkedCount, 1);
  T.Links.Below = exchange(R.Parked, Id);
  return true;
}

/// Launches the large tasks that come next in a stream, at most \p Budget.
INLINE void launchForReal(U32 Id, U64 Stream, U32 &Budget) {
  for (; Id && Budget; --Budget) {
    TaskHead &Head = taskAt(Id).Head;
    if (!(Head.Flags & Large))
      return;
    const KernelDescriptor &K = Us.Worker->Kernels[Head.Kernel];
    const Shape *Size = shapeAt(Id, K);
    if (launchNow(K, {Size->grid(), Size->block(), Head.Extent, Stream},
                  Size + 1) != Success) {
      Budget = 0;
      return;
    }
    Head.Flags = Ran;
    Id = Head.Next;
  }
}

/// If no launch can be made, the worker traps rather than lose the work.
OUTLINE void launchNextRound() {
  U32 Budget = MostDirect;

  Root &R = ourRoot();
  U32 Id = R.Parked, Count = R.ParkedCount;
  Room Team = roomFor({max(R.Wanted.Threads, ourRoom().Threads),
                       max(R.Wanted.Shared, ourRoom().Shared)},
                      limitsOf(*Us.Worker));
  void *Buffer = prepareRound(*Us.Worker, Us.ThisRound.Root, Team, Count);
  if (!Buffer)
    __builtin_trap();

  U32 Resumed = 0;
  for (; Id && Budget && Resumed != RootStreams; ++Resumed) {
    Task &T = taskAt(Id);
    auto Launch = [&](U64 Stream) { launchForReal(Id, Stream, Budget); };
    if (Resumed && T.Head.Flags & Large)
      withNewStream(Launch);
    else
      Launch(BlockStream);
    if (!Resumed && T.Head.Flags & Large)
      __builtin_trap();
    R.Streams[Resumed] = {Id, 0};
    Id = T.Links.Below;
  }
  R.Parked = Id;
  R.ParkedCount = Count - Resumed;
  R.Wanted = {};
  if (launchBuffer(Buffer, TailStream) != Success)
    __builtin_trap();
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_PARKING_H
