//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Running a step. Every thread of the team does this, and it is inlined for
/// each kernel, so that the kernel's traits are constants.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_EXECUTION_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_EXECUTION_H

#include "Scheduler.h"
#include "Synchronisation.h"

/// The shared memory of the block that the team is running.
extern "C" SHARED
    __attribute__((aligned(SharedAlignment))) U32x4 __nv_launch_shared[];

/// A kernel as a function of one thread. It starts at \p Point, and returns the
/// point to resume at, or 0 when the thread is done.
using Body = U32(VirtualThread *T, const void *Arguments, char *Frame,
                 U32 Point);

/// Divides numbers below 2^20. Adding 2^23 leaves the quotient in the low bits,
/// which is quicker than a conversion.
INLINE U32 divideSmall(U32 Value, U32 By) {
  float Sum =
      __nvvm_fma_rz_f(Value + 0.5f, __nvvm_rcp_approx_ftz_f(By), 0x1p23f);
  return __builtin_bit_cast(U32, Sum) & 0x7fffff;
}

INLINE Dim3 unflatten(U32 Index, Dim3 Size, bool IsSmall) {
  U32 Row = IsSmall ? divideSmall(Index, Size.X) : Index / Size.X;
  U32 Plane = IsSmall ? divideSmall(Row, Size.Y) : Row / Size.Y;
  return {Index - Row * Size.X, Row - Plane * Size.Y, Plane};
}

INLINE VirtualThread placeThread(const KernelDescriptor &K, const Shape &Size,
                                 U32 Block, U32 Thread) {
  VirtualThread T = {{Thread, 0, 0}, Size.block(), {Block, 0, 0},
                     Size.grid(),    Us.Turn,      ~0u};
  if (!Size.isLinear()) {
    // This keeps the divisions from being done in case.
    asm volatile("" : "+r"(T.BlockSize.X), "+r"(T.GridSize.X));
    T.Thread = unflatten(Thread, T.BlockSize, true);
    T.Block = unflatten(Block, T.GridSize, !(K.Traits & Waits));
  }
  return T;
}

INLINE void copyShared(U32x4 *To, const U32x4 *From, U32 Bytes) {
#pragma nounroll
  for (U32 I = threadIndex().X; I < Bytes / sizeof *To; I += blockSize().X)
    To[I] = From[I];
}

/// Runs thread number \p Thread of a block. A whole warp calls this, whether or
/// not the block has that many threads.
INLINE void runThread(const KernelDescriptor &K, Body *Run, const Shape &Size,
                      const void *Arguments, U32 Block, U32 Thread) {
  constexpr U32 Done = ~0u;
  U32 Threads = Size.threads(), Point = 0;
  VirtualThread T = placeThread(K, Size, Block, Thread);
  bool Runs = Thread < Threads;
  char *Frame = nullptr;
  U32x4 *Saved = nullptr;
  if (K.Traits & Waits) {
    Saved = reinterpret_cast<U32x4 *>(&taskAt(Us.Frame) + 1);
    Frame = reinterpret_cast<char *>(Saved) + savedSharedBytes(K) +
            Thread * K.FrameBytes;
    if (Us.Now.Flags & Resumes) {
      if (Runs)
        Point = *reinterpret_cast<U32 *>(Frame);
      Runs &= Point != Done;
      copyShared(__nv_launch_shared, Saved, savedSharedBytes(K));
      syncTeam();
    }
  }
  if (K.Traits & HasWarpOperations) {
    setLaneState(Runs ? 0 : returnedState(lane()));
    T.Lanes = __nvvm_vote_ballot_sync(~0u, Runs);
    syncWarp();
  }

  if (Runs) {
    Point = Run(&T, Arguments, Frame, Point);
    if (K.Traits & Waits)
      *reinterpret_cast<U32 *>(Frame) = Point ? Point : Done;
    if (K.Traits & HasWarpOperations)
      setLaneState(Point ? suspendedState(lane()) : returnedState(lane()));
  }

  if (K.Traits & (HasBarriers | Waits))
    answerBarriers(T);
  syncWarp();
  if (K.Traits & Waits && Us.IsWaiting)
    copyShared(Saved, __nv_launch_shared, savedSharedBytes(K));
}

INLINE void runStep(const KernelDescriptor &K, Body *Run) {
  Step Now = Us.Now;
  U32 Thread = threadIndex().X, Warp = Thread / WarpSize;
  bool IsBatch = !(K.Traits & Launches) && Now.Flags & Batch;
  U32 Index = IsBatch ? Now.First : 0;
  if (!IsBatch && !(K.Traits & ByBlock) && Now.First + Warp >= Now.End)
    return;
  if (IsBatch && Thread * CellBytes < (Now.End - Index) * entryBytes(K))
    preload(reinterpret_cast<char *>(shapeAt(Now.Task, K, Index)) +
            Thread * CellBytes);

  // Either the warps take turns at the launches, or at the warps of each.
  bool TakesLaunches = IsBatch && !(K.Traits & ByBlock) && Now.Flags & ByLaunch;
  U32 LaunchStride = TakesLaunches ? teamWarps() : 1;
  U32 UnitStride = TakesLaunches ? 1 : teamWarps();
  if (TakesLaunches && (Index += Warp) >= Now.End)
    return;
  for (;;) {
    const Shape *Entry = shapeAt(Now.Task, K, Index);
    Shape Size = *Entry;
    U32 Unit = IsBatch ? 0 : Now.First, End = IsBatch ? Size.Units : Now.End;
    if (K.Traits & ByBlock) {
      for (;;) {
        if (K.Traits & (HasBarriers | Waits) ||
            Warp * WarpSize < Size.threads())
          runThread(K, Run, Size, Entry + 1, Unit, Thread);
        if (K.Traits & Launches || ++Unit == End)
          break;
        syncTeam();
      }
    } else {
      // Each launch starts on another warp, so that short ones spread out.
#pragma nounroll
      for (Unit += (Warp - Index) & (UnitStride - 1); Unit < End;
           Unit += UnitStride) {
        U32 BlockWarps = divideUp(Size.threads(), WarpSize);
        U32 Block = divideSmall(Unit, BlockWarps);
        runThread(K, Run, Size, Entry + 1, Block,
                  (Unit - Block * BlockWarps) * WarpSize + Thread % WarpSize);
      }
    }
    if (!IsBatch || (Index += LaunchStride) >= Now.End)
      return;
    if (K.Traits & ByBlock || Now.Flags & Ordered)
      syncTeam();
  }
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_EXECUTION_H
