//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Choosing a team's next step. Only its first thread runs this.
///
/// A team follows a stream, and takes a task's children before its successor. A
/// task with at most one stream of children is replaced by those children and
/// then its tails, so serial work touches no counter and a chain needs no
/// memory. Any other task is forked: it holds a token for each unfinished range
/// or stream, and whoever returns the last one carries on with its tails and
/// its successor.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SCHEDULER_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SCHEDULER_H

#include "Sharing.h"

/// As a flag of a step: its block continues from a wait.
constexpr U32 Resumes = Suspended;

/// Puts the tails of \p T before its successor, and returns the first of these.
INLINE U32 spliceTails(const Task &T) {
  if (!T.Links.LastTail)
    return T.Head.Next;
  taskAt(T.Links.LastTail).Head.Next = T.Head.Next;
  return T.Links.FirstTail;
}

/// Makes units \p First to \p End of a forked task the work in hand.
INLINE void takeRange(U32 Id, U32 First, U32 End) {
  Us.Current.Head = taskAt(Id).Head;
  Us.Now.Task = Id;
  Us.Now.End = First;
  Us.End = End;
}

/// Moves the step's streams from number \p First on to the backlog.
OUTLINE void deferStreams(U32 First, U32 Parent) {
#pragma nounroll
  for (U32 I = Us.StreamCount; I-- > First;)
    pushBacklog({takeStream(I, 0), Parent});
}

/// Starts the step's streams as children of \p Parent.
INLINE Position startStreams(U32 Parent) {
  U32 Count = Us.StreamCount;
  if (Count > 1)
    deferStreams(1, Parent);
  Us.StreamCount = 0;
  return {Count ? takeStream(0, 0) : 0, Parent};
}

/// A frame's header. The block keeps the rest of its range, and its token.
struct SuspendedBlock {
  TaskHead Head;
  U32 Task, Block, End, Tokens;
};
static_assert(__builtin_offsetof(SuspendedBlock, Tokens) ==
              __builtin_offsetof(Task, Links.Tokens));

INLINE Position suspendBlock() {
  U32 Frame = Us.Frame, Count = Us.StreamCount;
  U16 Flags = Suspended | (Count > 1 ? Forked : 0);
  reinterpret_cast<SuspendedBlock &>(taskAt(Frame)) = {
      {0, Us.FrameCells, 0, Flags, 0, 0},
      Us.Now.Task,
      Us.Now.First,
      Us.End,
      Count - 1};
  Us.Frame = Us.FrameCells = Us.IsWaiting = 0;
  return startStreams(Frame);
}

INLINE void resumeBlock(U32 Frame) {
  auto Block = reinterpret_cast<SuspendedBlock &>(taskAt(Frame));
  releaseFrame();
  Us.Frame = Frame;
  Us.FrameCells = Block.Head.Units;
  takeRange(Block.Task, Block.Block, Block.End);
}

INLINE void holdStreams() {
  U32 Id = Us.Now.Task, Top = 0;
  fork(Us.StreamCount);
#pragma nounroll
  for (; Us.StreamCount; --Us.StreamCount) {
    U32 First = takeStream(Us.StreamCount - 1, 0);
    taskAt(First).Links.Below = Top;
    Top = First;
  }
  heldStreams(Id) = Top;
}

INLINE void endRange() {
  U32 Id = Us.Now.Task;
  release();
  if (fetchAdd(otherRanges(Id), -1))
    return;
  acquire();
  for (U32 First = heldStreams(Id), Below; First; First = Below) {
    Below = taskAt(First).Links.Below;
    pushBacklog({First, Id});
  }
}

/// Replaces a task that was never forked by its stream, if any, and its tails.
INLINE Position finishSerially() {
  Position Next = {spliceTails(Us.Current), Us.Current.Links.Parent};
  if (Us.StreamCount) {
    Next.Task = takeStream(0, Next.Task);
    Us.StreamCount = 0;
  }
  retire(Us.Now.Task, Us.Current.Head.Cells);
  return Next;
}

/// Deals with what the last step launched. Returns whether its range has more
/// units; if not, \p Next is where to go on.
INLINE bool finishStep(Position &Next, bool MayWait) {
  if (Us.Current.Head.Flags & Wide)
    timeWideStep();
  if (MayWait && Us.IsWaiting) {
    Next = suspendBlock();
    return false;
  }
  if (holdsStreams() && Us.Now.First == 0)
    holdStreams();
  U32 Count = Us.StreamCount;
  if (Us.Now.End != Us.End) {
    if (Count) {
      fork(Count);
      deferStreams(0, Us.Now.Task);
      Us.StreamCount = 0;
    }
    return true;
  }
  if (holdsStreams())
    endRange();
  if (Count > 1)
    fork(Count - 1);
  Next = Us.Current.Head.Flags & Forked ? startStreams(Us.Now.Task)
                                        : finishSerially();
  return false;
}

INLINE void takeWhole(Position P, TaskHead Head) {
  Us.Current = {Head, {P.Parent, {0}, 0, 0}};
  Us.End = Head.Units;
  Us.Now = {P.Task, 0, Head.Units, Head.Kernel, Head.Flags};
}

/// Makes the task at \p Next the work in hand, or else moves \p Next on.
INLINE bool takeTask(Position &Next) {
  TaskHead Head = taskAt(Next.Task).Head;
  if (Head.Flags & Ran) {
    retire(Next.Task, Head.Cells);
    Next.Task = Head.Next;
    return false;
  }
  if (Head.Flags & (Large | Oversize) && parkIfNeeded(Next.Task, Next.Parent)) {
    Next = {};
    return false;
  }
  takeWhole(Next, Head);
  Us.Now.End = 0;
  // Tails must outlast a step if more steps follow.
  if (Head.Flags & Launches && Head.Flags & (Wide | Waits))
    fork(0);
  if (holdsStreams())
    otherRanges(Next.Task) = 0;
  return true;
}

/// Returns a token to \p Next's parent, and moves \p Next to what that allows.
/// Returns whether that is a suspended block, which is then the work in hand.
INLINE bool returnToken(Position &Next, bool MayWait) {
  U32 Id = Next.Parent;
  Task &T = taskAt(Id);
  U32 Flags = T.Head.Flags;
  if (Flags & Forked) {
    release();
    if (fetchAdd(T.Links.Tokens, -1)) {
      Next = {};
      return false;
    }
    acquire();
  }
  if (MayWait && Flags & Suspended) {
    resumeBlock(Id);
    return true;
  }
  Task Done = T;
  Next = {spliceTails(Done), Done.Links.Parent};
  retire(Id, Done.Head.Cells);
  return false;
}

INLINE void planStep(bool MayWait) {
  Position Next = {};
  bool HasWork = false, IsResumed = false;
  // Serial work pays for every instruction here, so it goes straight through.
  if (RARELY((Us.Now.Flags & (Wide | Forked)) | (Us.StreamCount > 1))) {
    HasWork = Us.Now.Task && finishStep(Next, MayWait);
  } else {
    Next = finishSerially();
    TaskHead Head = taskAt(Next.Task).Head;
    if (!RARELY(!Next.Task | Us.Backlog |
                (Head.Flags & (Wide | Waits | Ran | Large | Oversize)) |
                (Head.Flags & Launches && isPageSpent())))
      return takeWhole(Next, Head);
  }

  while (!HasWork) {
    if (Next.Task) {
      HasWork = takeTask(Next);
    } else if (Next.Parent) {
      HasWork = IsResumed = returnToken(Next, MayWait);
    } else if (Us.Backlog) {
      Next = popBacklog();
    } else if (Mail Got = findWork(); !Got.Task) {
      Us.Now = {0, 0, 0, NoKernel, 0};
      return;
    } else if (Got.isStream()) {
      Next = {Got.Task, Got.Parent};
    } else {
      takeRange(Got.Task, Got.First, Got.End);
      costOfPass() = Got.Cost;
      HasWork = true;
    }
  }

  if (Us.Backlog)
    shareBacklog();
  U32 Flags = Us.Current.Head.Flags, First = Us.Now.End;
  if (Flags & Launches && isPageSpent())
    turnPage();
  if (MayWait && Flags & Waits && !IsResumed)
    ensureFrame(Us.Now.Task);
  U32 End = Flags & Wide ? planWideStep(First) : Us.End;
  Us.Now = {Us.Now.Task, First, End, Us.Current.Head.Kernel,
            U16(Us.Current.Head.Flags | (IsResumed ? Resumes : 0))};
}

/// Sets the team up, and takes its share of the root's streams.
INLINE void startTeam(const WorkerDescriptor &W, Round ThisRound) {
  // The teams of one grid start within about this many cycles.
  constexpr U64 StartSpread = 4000;
  U32 Thread = threadIndex().X, Threads = blockSize().X;
  for (U32 I = Thread; I < sizeof Us / sizeof(U32); I += Threads)
    reinterpret_cast<U32 *>(&Us)[I] = 0;
  syncTeam();
  if (Thread == 0) {
    Us.Worker = &W;
    Us.Turn = 1;
    Us.Now.Flags = Forked;
    Us.ThisRound = ThisRound;
    Us.IsBusy = !ThisRound.Growth;
    Us.Expects = Span::fromNow(StartSpread);
  }
  if (ThisRound.Growth)
    return;
  if (blockIndex().X == 0)
    closeRoot(ThisRound.Root);

  StreamEnds *Streams = __nv_launch_roots[ThisRound.Root].Streams;
  for (U32 I = blockIndex().X + Thread * gridSize().X; I < RootStreams;
       I += Threads * gridSize().X) {
    StreamEnds Ends = Streams[I];
    if (!Ends.First)
      continue;
    Streams[I] = {};
    TaskLinks &Links = taskAt(Ends.First).Links;
    // A stream that was parked has an end and a parent already.
    if (Ends.Last) {
      taskAt(Ends.Last).Head.Next = 0;
      Links.Parent = 0;
    }
    Links.Below = exchange(Us.Backlog, Ends.First);
    fetchAdd(Us.BacklogCount, 1);
  }
}

/// Returns the kernel of the team's next step. The other warps sleep through
/// narrow steps.
INLINE U32 nextStep(const WorkerDescriptor &W) {
  bool IsFirstWarp = threadIndex().X < WarpSize;
  syncWarp();
  if (!(IsFirstWarp && Us.Now.Flags & Narrow))
    syncTeam();
  if (IsFirstWarp) {
    syncWarp();
    if (threadIndex().X == 0)
      planStep(W.FrameBytes);
    syncWarp();
  }
  if (!(IsFirstWarp && Us.Now.Flags & Narrow))
    syncTeam();
  return Us.Now.Kernel;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SCHEDULER_H
