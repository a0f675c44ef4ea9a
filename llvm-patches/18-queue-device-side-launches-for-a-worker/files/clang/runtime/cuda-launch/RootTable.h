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

/// A root that a grid can add to.
struct OpenRoot {
  U32 Index;
  Room Team;

  explicit operator bool() const { return Team.Threads; }
};

INLINE OpenRoot findRoot(U64 Grid) {
  U32 First = Grid % RootSets * RootWays, Way = 0;
  // The key outlives the grid, so a cached copy that matches is right.
  auto Found = __builtin_bit_cast(RootKey, __nv_launch_keys[First]);
  if (Found.Grid != Grid) {
    using Pair = U64 __attribute__((ext_vector_type(2)));
    Found = {};
    for (U32 I = 0; I != RootWays; I += 2) {
      Pair Keys = load(reinterpret_cast<Pair &>(__nv_launch_keys[First + I]));
      for (U32 J = 0; J != 2; ++J)
        if (auto Key = __builtin_bit_cast(RootKey, U64(Keys[J]));
            Key.Grid == Grid)
          Found = Key, Way = I + J;
    }
  }
  return {First + Way, Found.room()};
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
  fence();
  store(__nv_launch_keys[Index], 0);
}

/// Keeps a later grid with the same id, as in a graph, out of this root.
INLINE void closeRoot(U32 Index) {
  auto Key = __builtin_bit_cast(RootKey,
                                exchange(__nv_launch_keys[Index], ClosedRoot));
  store(__nv_launch_direct[Key.Grid % RootCount], 0);
}

/// Returns the grid's root, or none if its launches have to be real.
OUTLINE OpenRoot openRoot(const WorkerDescriptor &W, Forecast F, bool ForTail) {
  U64 Grid = gridKey();
  RootSet &Set = __nv_launch_sets[Grid % RootSets];
  while (load(Set.Lock) || exchange(Set.Lock, 1)) {
    pause(500);
    if (OpenRoot Found = findRoot(Grid))
      return Found;
  }
  fence();

  OpenRoot Opened = findRoot(Grid);
  if (!Opened && Grid > load(Set.Denied)) {
    Opened.Index = claimRoot(Grid % RootSets * RootWays, RootWays);
    if (Opened.Index != RootCount) {
      Opened.Team = launchFirstRound(W, Opened.Index, F);
      RootKey Key = {Grid, Opened.Team.Threads / WarpSize,
                     Opened.Team.Shared / RootKey::SharedUnit};
      if (Opened)
        store(__nv_launch_keys[Opened.Index], __builtin_bit_cast(U64, Key));
      else
        releaseRoot(Opened.Index);
    }
    if (!Opened && ForTail)
      store(Set.Denied, Grid);
  }
  fence();
  store(Set.Lock, 0);
  return Opened;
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
