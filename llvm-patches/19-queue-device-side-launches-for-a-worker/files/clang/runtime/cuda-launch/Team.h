//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The state of one block of a worker, and the launches made in it.
///
/// A team runs one step at a time: some units of one task. What a step launches
/// stays in lists in shared memory until the step is over, so it needs no fence
/// and no global atomic operation.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TEAM_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TEAM_H

#include "RootTable.h"

struct alignas(16) Step {
  U32 Task, First, End;
  U16 Kernel, Flags;
};
/// As Step::Kernel: the team is to leave.
constexpr U16 NoKernel = 0xffff;

constexpr U32 TeamStreams = 128;

struct Team {
  Step Now;
  /// A copy of the task in hand. Until that is forked, these are its only
  /// links.
  Task Current;
  /// Where this team's range of that task's units ends.
  U32 End;

  /// How many streams the step has launched into.
  U32 StreamCount;
  /// The page that tasks are cut from.
  U32 NextCell, EndCell;
  /// A stack of streams that could start.
  U32 Backlog, BacklogCount;
  U32 RetiredCount;
  /// Whether a thread of the step is at a wait.
  U32 IsWaiting;
  U32 StreamTurn, PageTurn;
  /// The number of the next barrier of a queued block, and of the last ones,
  /// even and odd, that a running thread came to.
  U32 Turn, LiveTurns[2];
  U32 Votes;

  /// The frame of the block in hand, or a spare one.
  U32 Frame, FrameCells;
  U32 StepStart, StepPasses;
  /// The cycles that the last pass over a kernel took, or 0.
  U32 Costs[8];
  /// The attempts to recruit that have failed since one succeeded.
  U32 Refusals;
  /// During this, the round is known to have teams enough.
  Span HasEnough;
  /// During this, more teams are likely to turn up.
  Span Expects;

  const WorkerDescriptor *Worker;
  Round ThisRound;
  bool IsBusy, IsSeated, IsCaptain;

  struct alignas(8) Extent {
    U32 First, Cells;
  } Retired[16];
  /// For each stream in use, its first task above its number.
  U32 Firsts[TeamStreams];
  U32 Lasts[TeamStreams];
};
static SHARED Team Us;

INLINE Root &ourRoot() { return __nv_launch_roots[Us.ThisRound.Root]; }
INLINE Room ourRoom() { return {blockSize().X, Us.ThisRound.shared()}; }
INLINE U32 teamWarps() { return blockSize().X / WarpSize; }
INLINE void syncTeam() { __syncthreads(); }

struct TeamOwner {
  static const WorkerDescriptor &worker() { return *Us.Worker; }
  static U32 newStream() {
    return FirstCreatedStream + fetchAdd(Us.StreamTurn, 1) % CreatedStreams;
  }

  U32 allocate(const KernelDescriptor &, U32 Cells, bool) {
    U32 First = fetchAdd(Us.NextCell, Cells), End = Us.EndCell;
    return First + Cells <= End ? First : allocateElsewhere(Cells, First);
  }
  OUTLINE U32 allocateElsewhere(U32 Cells, U32 First) {
    if (First < Us.EndCell)
      releaseCells(First, Us.EndCell - First);
    return allocateCells(Cells, noise() % (MixedPages / 8) * PageCells);
  }

  void append(U32 Stream, U32 Id, bool) {
    if (Stream == TailStream) {
      auto AppendTo = [Id](TaskLinks &Links) {
        if (appendTask(Links.LastTail, Id))
          Links.FirstTail = Id;
      };
      if (Us.Now.Flags & Forked)
        AppendTo(taskAt(Us.Now.Task).Links);
      else
        AppendTo(Us.Current.Links);
      return;
    }
    if (Stream == UnorderedStream)
      Stream = newStream();
    else if (Stream == ThreadStream)
      Stream = threadIndex().X + 1;
    U32 List = Stream == BlockStream ? 0 : 1 + Stream % (TeamStreams - 1);
    if (appendTask(Us.Lasts[List], Id))
      Us.Firsts[fetchAdd(Us.StreamCount, 1)] = Id * TeamStreams + List;
  }
};

INLINE Status launchFromTeam(const KernelDescriptor &K, const Configuration &C,
                             const void *Arguments) {
  if (!isValid(K, C))
    return InvalidConfiguration;
  TeamOwner Owner;
  return enqueue(Owner, K, C, Arguments, ourRoom(),
                 K.Traits & Launches ? 0 : __nvvm_activemask());
}

/// Ends the step's stream number \p Index with \p Then. Returns its first task.
INLINE U32 takeStream(U32 Index, U32 Then) {
  U32 Entry = Us.Firsts[Index], &Last = Us.Lasts[Entry % TeamStreams];
  taskAt(Last).Head.Next = Then;
  Last = 0;
  return Entry / TeamStreams;
}

/// A place in a stream, or its end if there is no task.
struct Position {
  U32 Task, Parent;
};

INLINE void pushBacklog(Position P) {
  TaskLinks &Links = taskAt(P.Task).Links;
  Links.Parent = P.Parent;
  Links.Below = Us.Backlog;
  Us.Backlog = P.Task;
  ++Us.BacklogCount;
}

INLINE Position popBacklog() {
  U32 Id = Us.Backlog;
  TaskLinks &Links = taskAt(Id).Links;
  Us.Backlog = Links.Below;
  --Us.BacklogCount;
  return {Id, Links.Parent};
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_TEAM_H
