//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finding the root of the running grid, or opening one for it.
///
/// A grid has one root or none. The first thread to want it takes the lock of
/// the grid's set and launches the worker. The others wait until its notice
/// appears, so nothing is queued unless a worker will come for it.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTTABLE_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTTABLE_H

#include "Rounds.h"

struct alignas(128) RootSet {
  U32 Lock;
  /// No grid up to this one may open a root. One of them had to make a real
  /// tail launch, which a worker must not follow.
  U64 Denied;
};
GLOBAL RootSet __nv_launch_sets[RootSets];

/// Each multiprocessor has copies of notices. A copy with no root means that a
/// warp here is looking it up. One cache line serves only a few hundred
/// requests a microsecond, so a large grid must not share one.
constexpr U32 NoticeBoards = 256, BoardNotices = 16, NoticeShift = 25;
GLOBAL __attribute__((
    aligned(128))) U64 __nv_launch_notices[NoticeBoards][BoardNotices];

INLINE U64 gridKey() { return gridId() % (1ull << (63 - NoticeShift)) + 1; }

/// A root that a grid can add to, or zeros.
struct OpenRoot {
  U32 Index : 8, TeamWarps : 6, SharedUnits : 18;

  explicit operator bool() const { return TeamWarps; }
  Room room() const { return {TeamWarps * WarpSize, SharedUnits * SharedUnit}; }
};

/// A notice is a grid's key above its root.
INLINE U64 noticeOf(U64 Grid, OpenRoot Open) {
  return Grid << NoticeShift | __builtin_bit_cast(U32, Open);
}
INLINE OpenRoot readNotice(U64 Notice, U64 Grid) {
  U32 Open = Notice >> NoticeShift == Grid ? Notice % (1 << NoticeShift) : 0;
  return __builtin_bit_cast(OpenRoot, Open);
}

INLINE OpenRoot matchOwner(U32 Index, U64 Grid) {
  return readNotice(load(__nv_launch_owners[Index]), Grid);
}

/// A grid's root is nearly always the first of its set.
INLINE U32 firstRootFor(U64 Grid) { return Grid % RootSets * RootWays; }

INLINE OpenRoot findRoot(U64 Grid) {
  OpenRoot Found = {};
  for (U32 Way = 0; Way != RootWays; ++Way)
    if (OpenRoot Match = matchOwner(firstRootFor(Grid) + Way, Grid))
      Found = Match;
  return Found;
}

/// Takes a free root among \p Count from \p First. Returns RootCount if none
/// is.
INLINE U32 claimRoot(U32 First, U32 Count) {
#pragma nounroll
  for (U32 I = 0; I != Count; ++I)
    if (U32 Index = (First + I) % RootCount;
        replace(__nv_launch_owners[Index], 0, ClosedRoot))
      return Index;
  return RootCount;
}

INLINE void releaseRoot(U32 Index) {
  release();
  store(__nv_launch_owners[Index], 0);
}

/// Keeps a later grid with the same id, as in a graph, out of this root. All
/// the threads of one team call this.
INLINE void closeRoot(U32 Index) {
  U64 Grid = __nv_launch_roots[Index].Grid;
  for (U32 I = threadIndex().X; I < NoticeBoards; I += blockSize().X) {
    U64 &Notice = __nv_launch_notices[I][Grid % BoardNotices];
    if (U64 Seen = load(Notice); Seen >> NoticeShift == Grid)
      replace(Notice, Seen, 0);
  }
  if (threadIndex().X == blockSize().X - 1) {
    store(__nv_launch_owners[Index], ClosedRoot);
    store(__nv_launch_direct[Grid % RootCount], 0);
  }
}

/// The caller holds the lock of the grid's set.
OUTLINE OpenRoot openRoot(const WorkerDescriptor &W, const Forecast &F,
                          U64 Grid) {
  U32 Index = claimRoot(firstRootFor(Grid), RootWays);
  if (Index == RootCount)
    return {};
  Room Team = launchFirstRound(W, Index, F);
  if (!Team.Threads) {
    releaseRoot(Index);
    return {};
  }
  __nv_launch_roots[Index].Grid = Grid;
  OpenRoot Open = {Index, Team.Threads / WarpSize, Team.Shared / SharedUnit};
  store(__nv_launch_owners[Index], noticeOf(Grid, Open));
  return Open;
}

OUTLINE OpenRoot joinRoot(const WorkerDescriptor &W, const Forecast &F,
                          bool ForTail) {
  U64 Grid = gridKey();
  RootSet &Set = __nv_launch_sets[Grid % RootSets];
  do {
    if (OpenRoot Found = findRoot(Grid))
      return Found;
    while (load(Set.Lock)) {
      pause(300);
      if (OpenRoot Found = matchOwner(firstRootFor(Grid), Grid))
        return Found;
    }
  } while (exchange(Set.Lock, 1));
  acquire();

  U64 Denied = load(Set.Denied);
  OpenRoot Found = findRoot(Grid);
  if (!Found && Grid > Denied) {
    Found = openRoot(W, F, Grid);
    if (!Found && ForTail)
      store(Set.Denied, Grid);
  }
  release();
  store(Set.Lock, 0);
  return Found;
}

/// Returns the grid's root, or none if its launches have to be real.
OUTLINE OpenRoot findOrOpenRoot(const WorkerDescriptor &W, const Forecast &F,
                                bool ForTail) {
  constexpr U32 SmallGrid = 2048;
  if (volume(gridSize()) * volume(blockSize()) <= SmallGrid)
    return joinRoot(W, F, ForTail);

  U64 Pending = noticeOf(gridKey(), {});
  U64 &Notice = __nv_launch_notices[multiprocessor() % NoticeBoards]
                                   [gridKey() % BoardNotices];
  for (;;) {
    U64 Seen = load(Notice);
    if (Seen == Pending)
      pause(200);
    else if (OpenRoot Known = readNotice(Seen, gridKey()))
      return Known;
    else if (replace(Notice, Seen, Pending))
      break;
  }
  OpenRoot Found = joinRoot(W, F, ForTail);
  replace(Notice, Pending, Found ? noticeOf(gridKey(), Found) : 0);
  return Found;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTTABLE_H
