//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The record of a queued launch.
///
/// A task is a header and then, for each of its launches, a shape and the
/// arguments. It has several launches, and is a batch, when the lanes of a warp
/// made small launches of one kernel that launches nothing. A stream is a list
/// of tasks.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TASK_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TASK_H

#include "Pool.h"

enum TaskFlags : U32 {
  /// The traits of its kernel that the scheduler needs.
  KernelFlags = Launches | ByBlock | Loops | Waits,
  Batch = 1 << 4,
  /// A batch whose launches must not overlap.
  Ordered = 1 << 5,
  /// It may be worth dividing between teams.
  Wide = 1 << 6,
  /// It needs a real launch.
  Large = 1 << 7,
  /// It did not fit the teams of the round in which it was launched.
  Oversize = 1 << 8,
  /// Its real launch is complete.
  Ran = 1 << 9,
  /// TaskLinks::Tokens is in use.
  Forked = 1 << 10,
  /// It is no launch, but a block that waits for its children.
  Suspended = 1 << 11,
  /// A batch in which each launch is run by one warp.
  ByLaunch = 1 << 12,
  /// One warp can run it without the rest of the team.
  Narrow = 1 << 13,
};

/// The half of a task that its launch writes.
struct alignas(16) TaskHead {
  /// The next in its stream. Whoever launches that, or ends the stream, sets
  /// it.
  U32 Next;
  /// What it is divided in: launches for a batch, and otherwise warps or
  /// blocks.
  U32 Units;
  U16 Kernel, Flags;
  U32 Cells : 14;
  /// The dynamic shared memory; for a batch, the units of all its launches.
  U32 Extent : 18;
};

/// The half that is written only when a task has to be found again.
struct alignas(16) TaskLinks {
  /// The task that waits for this one's stream, or 0 for the root grid.
  U32 Parent;
  union {
    /// Before it runs: the next in a list of streams.
    U32 Below;
    U32 FirstTail;
  };
  U32 LastTail;
  /// One less than the ranges of units and child streams that are unfinished.
  U32 Tokens;
};

struct Task {
  TaskHead Head;
  TaskLinks Links;
};
static_assert(sizeof(Task) == CellBytes);

INLINE Task &taskAt(U32 Id) {
  return reinterpret_cast<Task &>(__nv_launch_pool[Id]);
}

struct alignas(RecordAlignment) Shape {
  U32 GridX, GridYZ, BlockXYZ;
  /// Its warps, or its blocks if the kernel runs a block at a time.
  U32 Units;

  Dim3 grid() const { return {GridX, GridYZ & 0xffff, GridYZ >> 16}; }
  Dim3 block() const {
    return {BlockXYZ & 0x7ff, BlockXYZ >> 11 & 0x7ff, BlockXYZ >> 22};
  }
  bool isLinear() const {
    return GridYZ == (1 | 1 << 16) && BlockXYZ >> 11 == (1 | 1 << 11);
  }
  U32 threads() const { return volume(block()); }
};

INLINE U32 entryBytes(const KernelDescriptor &K) {
  return sizeof(Shape) + roundUp(K.ArgumentBytes, RecordAlignment);
}
INLINE U32 taskCells(const KernelDescriptor &K, U32 Count) {
  return 1 + divideUp(Count * entryBytes(K), CellBytes);
}

/// The shape of launch number \p Index. Its arguments follow it.
INLINE Shape *shapeAt(U32 Id, const KernelDescriptor &K, U32 Index = 0) {
  char *Entries = reinterpret_cast<char *>(&taskAt(Id) + 1);
  return reinterpret_cast<Shape *>(Entries + Index * entryBytes(K));
}

/// A grid that has started has no more use for its counts of units. One that
/// holds back its first block's streams keeps these in their place.
INLINE U32 &heldStreams(U32 Id) { return taskAt(Id).Head.Units; }
INLINE U32 &otherRanges(U32 Id) {
  return reinterpret_cast<Shape *>(&taskAt(Id) + 1)->Units;
}

INLINE void copyArguments(void *To, const void *From,
                          const KernelDescriptor &K) {
  for (U32 I = 0; I != divideUp(K.ArgumentBytes, sizeof(U32x4)); ++I)
    static_cast<U32x4 *>(To)[I] = static_cast<const U32x4 *>(From)[I];
}

/// Adds \p Id to the stream that ends at \p Last. Returns whether it is first.
INLINE bool appendTask(U32 &Last, U32 Id) {
  U32 Previous = exchange(Last, Id);
  if (Previous)
    taskAt(Previous).Head.Next = Id;
  return !Previous;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TASK_H
