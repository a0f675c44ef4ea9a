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
};

struct RootOwner {
  RootThread Thread;
  Root *R;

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

/// Whether a launch is large enough to be real, and can be.
INLINE bool goesDirectly(const KernelDescriptor &K, const Configuration &C,
                         OpenRoot Open) {
  constexpr U32 DirectWarps = 4096;
  U32 Stream = knownStream(C.Stream);
  if (countWarps(C) < DirectWarps || K.Traits & Waits || Stream == TailStream)
    return false;
  StreamEnds *Streams = __nv_launch_roots[Open.Index].Streams;
  return (!Open || Stream == UnorderedStream ||
          !load(Streams[RootOwner::orderedList(Stream)].Last)) &&
         mayLaunchDirectly(gridKey());
}

struct RootReservation {
  Reservation Place;
  RootThread Thread;
  /// Whether the arguments go in a real parameter buffer.
  bool IsReal;
};

/// A grid of at most \p LoneThreads makes too few launches to repay a worker.
OUTLINE RootReservation reserveForRoot(const WorkerDescriptor &W,
                                       const KernelDescriptor &K,
                                       Configuration C, U32 LoneThreads,
                                       RootThread Thread) {
  if (!isValid(K, C))
    return {{nullptr, InvalidConfiguration}, Thread, false};

  OpenRoot Open = {};
  if (RootOwner::count(false) > LoneThreads) {
    Open = findRoot(gridKey());
    if (goesDirectly(K, C, Open)) {
      Open = {};
    } else if (!Open) {
      U32 Active = __nvvm_activemask(), Leader = lowestBit(Active);
      bool ForTail = __nvvm_vote_any_sync(Active, C.Stream == TailStream);
      if (lane() == Leader)
        Open = openRoot(W, forecast(K, C), ForTail);
      auto Share = [&](U32 &Field) {
        Field = __nvvm_shfl_sync_idx_i32(Active, Field, Leader, WarpSize - 1);
      };
      Share(Open.Index), Share(Open.Team.Threads), Share(Open.Team.Shared);
    }
  }
  if (!Open) {
    void *Buffer =
        __cudaCDP2GetParameterBufferV2(K.Entry, C.Grid, C.Block, C.Shared);
    return {
        {Buffer, Buffer ? Success : __cudaCDP2GetLastError()}, Thread, true};
  }
  RootOwner Owner = {Thread, &__nv_launch_roots[Open.Index]};
  Reservation Place = enqueue(Owner, K, C, Open.Team);
  return {Place, Owner.Thread, false};
}

INLINE Status launchFromRoot(const WorkerDescriptor &W,
                             const KernelDescriptor &K, const Configuration &C,
                             const void *Arguments, U32 LoneThreads,
                             RootThread &Thread) {
  RootReservation Reserved = reserveForRoot(W, K, C, LoneThreads, Thread);
  Thread = Reserved.Thread;
  void *Buffer = Reserved.Place.Arguments;
  if (!Buffer)
    return Reserved.Place.Result;
  // A real buffer is a multiple of its 64-byte alignment.
  copyArguments(Buffer, Arguments, K);
  if (!Reserved.IsReal)
    return Success;
  U32 Stream = knownStream(C.Stream);
  return __cudaCDP2LaunchDeviceV2(
      Buffer, Stream < FirstCreatedStream ? Stream : BlockStream);
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOTLAUNCH_H
