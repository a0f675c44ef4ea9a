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
/// the grid's set and launches the worker. The others wait until the key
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

/// Each multiprocessor has notices of a grid's key above its OpenRoot, or above
/// zeros while one of its warps finds that out. One cache line serves only a
/// few hundred requests a microsecond, so a large grid must not share one.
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

INLINE OpenRoot matchKey(U32 Index, U64 Grid) {
  auto Key = __builtin_bit_cast(RootKey, load(__nv_launch_keys[Index]));
  if (Key.Grid != Grid)
    return {};
  return {Index, U32(Key.TeamWarps), U32(Key.SharedUnits)};
}

/// A grid's root is nearly always the first of its set.
INLINE U32 firstRootFor(U64 Grid) { return Grid % RootSets * RootWays; }

INLINE OpenRoot findRoot(U64 Grid) {
  OpenRoot Found = {};
  for (U32 Way = 0; Way != RootWays; ++Way)
    if (OpenRoot Match = matchKey(firstRootFor(Grid) + Way, Grid))
      Found = Match;
  return Found;
}

/// Takes a free root among \p Count from \p First. Returns RootCount if none
/// is.
INLINE U32 claimRoot(U32 First, U32 Count) {
#pragma nounroll
  for (U32 I = 0; I != Count; ++I)
    if (U32 Index = (First + I) % RootCount;
        replace(__nv_launch_keys[Index], 0, ClosedRoot))
      return Index;
  return RootCount;
}

INLINE void releaseRoot(U32 Index) {
  release();
  store(__nv_launch_keys[Index], 0);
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
    store(__nv_launch_keys[Index], ClosedRoot);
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
  RootKey Key = {Grid, Team.Threads / WarpSize, Team.Shared / SharedUnit};
  store(__nv_launch_keys[Index], __builtin_bit_cast(U64, Key));
  return {Index, U32(Key.TeamWarps), U32(Key.SharedUnits)};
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
      if (OpenRoot Found = matchKey(firstRootFor(Grid), Grid))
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

  U64 Pending = gridKey() << NoticeShift;
  U64 &Notice = __nv_launch_notices[multiprocessor() % NoticeBoards]
                                   [gridKey() % BoardNotices];
  for (;;) {
    U64 Seen = load(Notice);
    if (Seen == Pending)
      pause(200);
    else if (Seen >> NoticeShift == gridKey())
      return __builtin_bit_cast(OpenRoot, U32(Seen - Pending));
    else if (replace(Notice, Seen, Pending))
      break;
  }
  OpenRoot Found = joinRoot(W, F, ForTail);
  replace(Notice, Pending,
          Found ? Pending | __builtin_bit_cast(U32, Found) : 0);
  return Found;
}

/// This leaves most of the default 2048 pending launches to others.
constexpr U32 MostDirect = 512;

/// Counts a real launch by this grid, unless it has made many.
INLINE bool mayLaunchDirectly(U64 Grid) {
  U64 &Word = __nv_launch_direct[Grid % RootCount];
  for (U64 Seen; (Seen = load(Word)) >> 16 != Grid;)
    replace(Word, Seen, Grid << 16);
  for (U64 Seen; (Seen = load(Word)) % 0x10000 < MostDirect;)
    if (replace(Word, Seen, Seen + 1))
      return true;
  return false;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTTABLE_H
