//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A team's share of the pool. Only its first thread calls these.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TEAMMEMORY_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TEAMMEMORY_H

#include "Team.h"

OUTLINE void releaseRetired() {
  release();
#pragma nounroll
  for (U32 I = 0; I != Us.RetiredCount; ++I)
    releaseCells(Us.Retired[I].First, Us.Retired[I].Cells);
  Us.RetiredCount = 0;
}

/// Frees cells, with one fence for many.
INLINE void retire(U32 First, U32 Cells) {
  Us.Retired[Us.RetiredCount] = {First, Cells};
  if (++Us.RetiredCount == sizeof Us.Retired / sizeof *Us.Retired)
    releaseRetired();
}

INLINE void releasePage() {
  if (Us.NextCell < Us.EndCell)
    releaseCells(Us.NextCell, Us.EndCell - Us.NextCell);
  Us.NextCell = Us.EndCell = 0;
}

/// A team comes back to the same few pages, which stay in the cache.
OUTLINE void turnPage() {
  constexpr U32 OwnPages = 4;
  releasePage();
  U32 Own =
      MixedPages - (blockIndex().X + 1) * OwnPages + Us.PageTurn++ % OwnPages;
  for (U32 Page : (U32[]){Own, 1 + noise() % (MixedPages / 4)})
    if (U64 Seen; claimCells(Page * PageCells, PageCells, Seen)) {
      Us.NextCell = Page * PageCells;
      Us.EndCell = Us.NextCell + PageCells;
      return;
    }
}

INLINE bool isPageSpent() {
  constexpr U32 LeastCells = 12;
  return Us.NextCell + LeastCells > Us.EndCell;
}

INLINE void releaseFrame() {
  if (!Us.Frame)
    return;
  retire(Us.Frame, Us.FrameCells);
  // Frames can be too large to hold on to.
  if (Us.FrameCells > PageCells)
    releaseRetired();
  Us.Frame = Us.FrameCells = 0;
}

/// A frame is a task's header, the block's shared memory, and then its threads.
INLINE U32 savedSharedBytes(const KernelDescriptor &K) {
  return roundUp(roomNeeded(K, 0, Us.Current.Head.Extent).Shared,
                 RecordAlignment);
}

/// A block that cannot start has no caller to tell, so the worker traps.
INLINE void ensureFrame(U32 Id) {
  const KernelDescriptor &K = Us.Worker->Kernels[Us.Current.Head.Kernel];
  U32 Cells = 1 + divideUp(savedSharedBytes(K) +
                               K.FrameBytes * shapeAt(Id, K)->threads(),
                           CellBytes);
  if (Cells <= Us.FrameCells)
    return;
  releaseFrame();
  U32 Pages = divideUp(Cells, PageCells);
  Us.Frame = allocateCells(Cells, (MixedPages / 2 + blockIndex().X * Pages) *
                                      PageCells);
  Us.FrameCells = Cells;
  if (!Us.Frame)
    __builtin_trap();
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TEAMMEMORY_H
