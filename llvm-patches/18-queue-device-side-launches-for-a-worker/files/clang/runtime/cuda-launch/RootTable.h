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

INLINE U64 gridKey() { return gridId() % (1ull << 46) + 1; }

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

/// Keeps a later grid with the same id, as in a graph, out of this root.
INLINE void closeRoot(U32 Index) {
  auto Key = __builtin_bit_cast(RootKey,
                                exchange(__nv_launch_keys[Index], ClosedRoot));
  store(__nv_launch_direct[Key.Grid % RootCount], 0);
}

/// The caller holds the lock of the grid's set.
OUTLINE OpenRoot openRoot(const WorkerDescriptor &W, Forecast F, U64 Grid) {
  U32 Index = claimRoot(firstRootFor(Grid), RootWays);
  if (Index == RootCount)
    return {};
  Room Team = launchFirstRound(W, Index, F);
  if (!Team.Threads) {
    releaseRoot(Index);
    return {};
  }
  RootKey Key = {Grid, Team.Threads / WarpSize, Team.Shared / SharedUnit};
  store(__nv_launch_keys[Index], __builtin_bit_cast(U64, Key));
  return {Index, U32(Key.TeamWarps), U32(Key.SharedUnits)};
}

/// Returns the grid's root, or none if its launches have to be real. With many
/// \p Rivals each pauses longer, or they would hold up the one that opens it.
OUTLINE OpenRoot joinRoot(const WorkerDescriptor &W, Forecast F, bool ForTail,
                          U32 Rivals) {
  U64 Grid = gridKey();
  RootSet &Set = __nv_launch_sets[Grid % RootSets];
  U32 Nanoseconds = min(Rivals / 2, 2000);
  for (bool IsFirst = true;; IsFirst = false) {
    if (OpenRoot Found = matchKey(firstRootFor(Grid), Grid))
      return Found;
    if (Rivals > 1)
      pause(IsFirst ? noise() % Nanoseconds : Nanoseconds);
    if (load(Set.Lock))
      continue;
    if (OpenRoot Found = Rivals > 1 ? findRoot(Grid) : OpenRoot{})
      return Found;
    if (!exchange(Set.Lock, 1))
      break;
  }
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

/// Counts a real launch by this grid, unless it has made many.
INLINE bool mayLaunchDirectly(U64 Grid) {
  constexpr U32 Most = 512;
  U64 &Word = __nv_launch_direct[Grid % RootCount];
  for (U64 Seen; (Seen = load(Word)) >> 16 != Grid;)
    replace(Word, Seen, Grid << 16);
  for (U64 Seen; (Seen = load(Word)) % 0x10000 < Most;)
    if (replace(Word, Seen, Seen + 1))
      return true;
  return false;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTTABLE_H
