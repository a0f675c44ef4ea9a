//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The memory for queued launches and suspended blocks.
///
/// It is cut into cells, with a bit for each that says whether it is taken. A
/// caller guesses where there is room, and a good guess costs one atomic
/// operation on a word that few others want. Memory is named by its first cell,
/// and 0 is none.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_POOL_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_POOL_H

#include "Hardware.h"

constexpr U32 CellBytes = 32;
/// The cells that share a word of bits.
constexpr U32 PageCells = 64;
constexpr U32 PageBytes = PageCells * CellBytes;
constexpr U32 PoolPages = (110 << 20) / PageBytes;
/// Small pieces stay out of the other pages, to leave room for large ones.
constexpr U32 MixedPages = (106 << 20) / PageBytes;

struct alignas(CellBytes) Cell {
  char Bytes[CellBytes];
};

GLOBAL Cell __nv_launch_pool[PoolPages * PageCells];
GLOBAL U64 __nv_launch_taken[PoolPages];

INLINE U64 cellBits(U32 First, U32 Cells) {
  return ~0ull >> (PageCells - min(Cells, PageCells)) << First % PageCells;
}

/// Tries to take cells of one page. \p Seen gets what was taken before.
INLINE bool claimCells(U32 First, U32 Cells, U64 &Seen) {
  U64 &Word = __nv_launch_taken[First / PageCells];
  U64 Bits = cellBits(First, Cells);
  Seen = fetchOr(Word, Bits);
  if (!(Seen & Bits))
    return true;
  if (Bits & ~Seen)
    fetchAnd(Word, ~Bits | Seen);
  return false;
}

/// A fence must come between this and any write to the cells.
INLINE void releaseCells(U32 First, U32 Cells) {
#pragma nounroll
  for (U32 Done = 0; Done < Cells; Done += PageCells)
    fetchAnd(__nv_launch_taken[(First + Done) / PageCells],
             ~cellBits(First, Cells - Done));
}

/// Returns a bit for each place where a run of \p Cells free cells starts.
INLINE U64 findRuns(U64 Taken, U32 Cells) {
  U64 Starts = ~Taken;
  for (U32 Length = 1; Length < Cells; Length *= 2)
    Starts &= Starts >> min(Length, Cells - Length);
  return Starts;
}

/// Takes \p Cells cells, at \p Guess if it can. Returns 0 if the pool is full.
OUTLINE U32 allocateCells(U32 Cells, U32 Guess) {
  constexpr U32 Attempts = 600;
  U32 Pages = divideUp(Cells, PageCells);
  if (Pages >= PoolPages)
    return 0;
  U32 Starts = Pages == 1 ? MixedPages : PoolPages - Pages + 1;
  U32 Page = Guess / PageCells, Offset = Guess % PageCells;
  if (Offset && Offset + Cells > PageCells)
    ++Page, Offset = 0;

#pragma nounroll
  for (U32 Attempt = 0; Attempt != Attempts; ++Attempt) {
    Page = max(Page < Starts ? Page : Page % Starts, 1);
    U32 First = Page * PageCells + Offset, Got = 0;
    U64 Seen = 0;
    while (Got < Cells && claimCells(First + Got, Cells - Got, Seen))
      Got += PageCells;
    if (Got >= Cells)
      return First;
    releaseCells(First, Got);

    U64 Runs = Pages == 1 && Attempt % 4 != 3 ? findRuns(Seen, Cells) : 0;
    Offset = Runs ? __builtin_ctzll(Runs) : 0;
    if (Pages > 1) {
      U32 Range = Attempt % 2 ? PoolPages - MixedPages : Starts;
      Page = Starts - 1 - noise() % Range / Pages * Pages;
    } else if (!Runs) {
      Page += 1 + (noise() & ((64u << min(2 * Attempt, 10)) - 1));
    }
  }
  return 0;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_POOL_H
