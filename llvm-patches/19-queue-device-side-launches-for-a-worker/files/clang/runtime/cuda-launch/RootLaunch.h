//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Launches by a real grid.
///
/// Its worker is a tail launch, so it starts after the grid and all of its real
/// children. A launch may therefore be real as long as nothing has been queued
/// in its stream.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTLAUNCH_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTLAUNCH_H

#include "RootTable.h"

/// What a thread of a root grid remembers between launches. It starts as zeros.
struct RootThread {
  /// The cell after its last task.
  U32 NextCell;
  /// How many streams it has started.
  U32 Turn;
  OpenRoot Open;
  /// Its large real launches and, in a grid of one thread with no root, whether
  /// the last was so long that a worker would gain nothing on the next.
  U32 Direct : 31, IsSlow : 1;
};
static_assert(sizeof(RootThread) == RootThreadBytes);

struct RootOwner {
  RootThread &Thread;
  const WorkerDescriptor *Worker = nullptr;

  const WorkerDescriptor &worker() const { return *Worker; }
  static U32 block() { return linear(blockIndex(), gridSize()); }
  /// The number of this thread, or of its warp, and how many there are.
  static U32 number(bool OfWarp) {
    U32 By = OfWarp ? WarpSize : 1;
    return block() * divideUp(volume(blockSize()), By) +
           linear(threadIndex(), blockSize()) / By;
  }
  static U32 count(bool OfWarps) {
    return U32(min(volume(gridSize()), 1 << 20)) *
           divideUp(volume(blockSize()), OfWarps ? WarpSize : 1);
  }

  /// Spreads numbers that are a multiple of the list count apart.
  static U32 listFor(U32 Number) {
    return (Number + Number / RootStreams * 389) % RootStreams;
  }
  U32 newList(bool ForWarp) {
    return listFor(number(ForWarp) + Thread.Turn++ * count(ForWarp));
  }
  static U32 orderedList(U32 Stream) {
    if (Stream >= FirstCreatedStream)
      return Stream - FirstCreatedStream;
    return listFor(Stream == ThreadStream ? number(false) : block());
  }

  /// Guesses that every thread, or every warp, wants a task like this one.
  U32 allocate(const KernelDescriptor &K, U32 Cells, bool IsBatch) {
    U32 Guess = Thread.NextCell;
    if (!Guess) {
      U32 Each = IsBatch ? taskCells(K, WarpSize) : Cells;
      U32 Number = number(IsBatch), PerPage = max(PageCells / Each, 1);
      Guess = PageCells + Number / PerPage * roundUp(Each, PageCells) +
              Number % PerPage * Each;
    }
    U32 Id = allocateCells(Cells, Guess);
    Thread.NextCell = Id + Cells;
    return Id;
  }

  void append(U32 Stream, U32 Id, bool IsBatch) {
    Root *R = &__nv_launch_roots[Thread.Open.Index];
    StreamEnds &Ends = Stream == TailStream ? R->Tails
                       : Stream == UnorderedStream
                           ? R->Streams[newList(IsBatch)]
                           : R->Streams[orderedList(Stream)];
    if (appendTask(Ends.Last, Id))
      Ends.First = Id;
  }
};

INLINE Forecast forecast(const KernelDescriptor &K, const Configuration &C) {
  U32 Stream = knownStream(C.Stream), Streams = 1;
  if (Stream == BlockStream)
    Streams = min(volume(gridSize()), RootStreams);
  else if (Stream != TailStream)
    Streams = min(
        RootOwner::count(Stream == UnorderedStream && !(K.Traits & Launches)),
        RootStreams);
  return {roomNeeded(K, volume(C.Block), C.Shared), Streams,
          countWarps(C) > (K.Traits & Loops ? 4 : 256)};
}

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

/// Whether a large launch into \p Stream can be real.
OUTLINE bool isClearForDirect(U32 Stream) {
  OpenRoot Open = findRoot(gridKey());
  StreamEnds *Streams = __nv_launch_roots[Open.Index].Streams;
  return (!Open || Stream == UnorderedStream ||
          !load(Streams[RootOwner::orderedList(Stream)].Last)) &&
         mayLaunchDirectly(gridKey());
}

/// Whether this grid's launches would all be over before a worker's were.
INLINE bool makesFewLaunches(U32 Habits) {
  // Those of one block may have to run in turn.
  constexpr U32 FewInBlock = 4, FewInGrid = 12;
  Dim3 Block = blockSize(), Grid = gridSize();
  if (Habits & OneThreadInX)
    Block.X = 1;
  if (Habits & OneBlockInX)
    Grid.X = 1;
  U32 InBlock = Habits / LaunchSite * volume(Block);
  return Habits & OnlyLeaves && InBlock <= FewInBlock &&
         min(volume(Grid), FewInGrid + 1) * InBlock <= FewInGrid;
}

/// Decides whether a launch is better real. \p Habits are the root's.
INLINE bool goesDirectly(const KernelDescriptor &K, const Configuration &C,
                         U32 Habits, RootThread &Thread) {
  constexpr U32 SlowWarps = 16384;
  if (makesFewLaunches(Habits))
    return true;
  // No worker may follow a real tail, so the thread's other launches are real.
  bool IsBounded = Habits & BoundedLaunches;
  if (IsBounded && Thread.IsSlow)
    return true;

  // In a lone stream, dividing a grid between teams costs what a launch does.
  U32 DirectWarps =
      !(K.Traits & Launches) && RootOwner::count(true) == 1 ? 257 : 4096;
  U32 Stream = knownStream(C.Stream);
  bool IsLarge = countWarps(C) >= DirectWarps ||
                 roomNeeded(K, 0, C.Shared).Shared > MaxShared;
  if (!IsLarge || K.Traits & Waits || Stream == TailStream)
    return false;
  bool IsAlone = RootOwner::count(false) == 1;
  if (Thread.Direct == MostDirect ||
      ((!IsAlone || Thread.Open) && !isClearForDirect(Stream)))
    return false;
  ++Thread.Direct;
  Thread.IsSlow = IsAlone && !Thread.Open && countWarps(C) >= SlowWarps;
  return true;
}

INLINE Status launchFromRoot(const WorkerDescriptor &W,
                             const KernelDescriptor &K, const Configuration &C,
                             const void *Arguments, U32 Habits,
                             RootThread &Thread) {
  if (!isValid(K, C))
    return InvalidConfiguration;
  U32 Stream = knownStream(C.Stream);
  if (!goesDirectly(K, C, Habits, Thread)) {
    // Lanes that part while one of them waits may not meet again by themselves.
    U32 Active = __nvvm_activemask();
    if (__nvvm_vote_any_sync(Active, !Thread.Open)) {
      U32 Leader = lowestBit(Active), Open = 0;
      bool ForTail = __nvvm_vote_any_sync(Active, Stream == TailStream);
      if (lane() == Leader)
        Open =
            __builtin_bit_cast(U32, findOrOpenRoot(W, forecast(K, C), ForTail));
      Thread.Open = __builtin_bit_cast(
          OpenRoot,
          __nvvm_shfl_sync_idx_i32(Active, Open, Leader, WarpSize - 1));
    }
    U32 Peers = __nvvm_vote_ballot_sync(Active, !(K.Traits & Launches));
    if (RootOwner Owner = {Thread, &W}; Thread.Open)
      return enqueue(Owner, K, C, Arguments, Thread.Open.room(), Peers);
  }
  U32 Real = Stream < FirstCreatedStream ? Stream : BlockStream;
  return launchNow(K, {C.Grid, C.Block, C.Shared, Real}, Arguments);
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTLAUNCH_H
