//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Barriers and warp operations for the threads of a queued grid.
///
/// The hardware leaves a thread that has returned out of these. A team's thread
/// has not really returned, so it goes on answering barriers until its block is
/// done, and tells the other lanes of its warp not to expect it.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SYNCHRONISATION_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SYNCHRONISATION_H

#include "Team.h"

/// The place of a team's thread in a queued grid.
struct VirtualThread {
  Dim3 Thread, BlockSize, Block, GridSize;
  /// The number of the team's next barrier.
  U32 Turn;
  /// The lanes of its warp that it does not know to have returned.
  U32 Lanes;
};
static_assert(__builtin_offsetof(VirtualThread, Turn) ==
              IndexWords * sizeof(U32));

/// The whole team takes part, and the lanes of a warp may come from different
/// places. ptxas gets barrier.red wrong for those, so results go through
/// memory.
INLINE void meet() { asm volatile("barrier.sync 1;" ::: "memory"); }

INLINE void meetRunning(VirtualThread &T) {
  store(Us.LiveTurns[T.Turn % 2], T.Turn);
  ++T.Turn;
  meet();
}

/// Returns at the first barrier that no running thread comes to.
INLINE void answerBarriers(VirtualThread &T) {
  for (bool IsLive = true; IsLive; ++T.Turn) {
    meet();
    IsLive = load(Us.LiveTurns[T.Turn % 2]) == T.Turn;
  }
  if (threadIndex().X == 0)
    Us.Turn = T.Turn;
}

INLINE U32 countAtBarrier(VirtualThread &T, bool Vote) {
  U32 Before = load(Us.Votes);
  meetRunning(T);
  if (Vote)
    fetchAdd(Us.Votes, 1);
  meetRunning(T);
  return load(Us.Votes) - Before;
}

/// Returns false if a thread is at a wait instead, so this one must suspend.
INLINE bool passBarrier(VirtualThread &T, bool MayWait) {
  meetRunning(T);
  if (!MayWait)
    return true;
  bool Passes = !load(Us.IsWaiting);
  meetRunning(T);
  return Passes;
}

/// For each thread: 0, the mask that it is gathering, or one of the two values
/// below. Those lack its own bit, which every mask has.
static SHARED U32 LaneStates[MaxBlockSize];
static_assert(sizeof Us + sizeof LaneStates + SharedAlignment + MaxShared <=
              DefaultSharedLimit);
INLINE U32 returnedState(U32 Lane) { return ~(1u << Lane); }
INLINE U32 suspendedState(U32 Lane) { return 1u << (Lane ^ 1); }

INLINE void setLaneState(U32 State) {
  store(LaneStates[threadIndex().X], State);
}

OUTLINE U32 gatherSlowly(U32 Mask) {
  U32 *States = LaneStates + threadIndex().X - lane(), Present = Mask;
  setLaneState(Mask);
  for (U32 Rest = Mask; Rest;) {
    U32 Lane = lowestBit(Rest), State = load(States[Lane]);
    if (State == suspendedState(Lane))
      return 0;
    if (State == returnedState(Lane))
      Present &= ~(1u << Lane);
    else if (State != Mask)
      continue;
    Rest &= Rest - 1;
  }
  syncWarp(Present);
  setLaneState(0);
  syncWarp(Present);
  return Present;
}

/// Returns the lanes of \p Mask that will take part in a warp operation, or 0
/// if one of them is at a wait, so this one must suspend.
INLINE U32 gatherLanes(VirtualThread &T, U32 Mask) {
  U32 Active = __nvvm_activemask();
  if (Active == ~0u)
    return Mask;
  if (__nvvm_vote_all_sync(Active, !(Mask & T.Lanes & ~Active)))
    return Mask & Active;
  U32 Present = gatherSlowly(Mask | 1u << lane());
  if (Present)
    T.Lanes &= Present | ~Mask;
  return Present;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SYNCHRONISATION_H
