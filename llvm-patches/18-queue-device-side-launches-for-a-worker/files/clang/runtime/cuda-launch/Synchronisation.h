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
  /// The threads of the block, rounded up to whole warps.
  U32 BarrierThreads;
  /// The lanes of its warp that it does not know to have returned.
  U32 Lanes;
};
static_assert(__builtin_offsetof(VirtualThread, BarrierThreads) ==
              IndexWords * sizeof(U32));

/// Waits for all of the block's warps, and counts the threads that \p Vote.
INLINE U32 meet(const VirtualThread &T, bool Vote) {
  U32 Count;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; "
               "barrier.red.popc.u32 %0, 1, %2, p; }"
               : "=r"(Count)
               : "r"(U32(Vote)), "r"(T.BarrierThreads)
               : "memory");
  return Count;
}

/// Running threads never cause two counts of zero in a row.
INLINE void answerBarriers(const VirtualThread &T) {
  for (U32 Zeros = 0; Zeros != 2;)
    Zeros = meet(T, false) ? 0 : Zeros + 1;
}

INLINE U32 countAtBarrier(const VirtualThread &T, bool Vote) {
  U32 Count = meet(T, Vote);
  meet(T, true);
  return Count;
}

/// Returns false if a thread is at a wait instead, so this one must suspend.
INLINE bool passBarrier(const VirtualThread &T, bool MayWait) {
  meet(T, true);
  if (!MayWait)
    return true;
  bool Passes = !load(Us.IsWaiting);
  meet(T, true);
  return Passes;
}

/// For each thread: 0, the mask that it is gathering, or one of the two values
/// below. Those lack its own bit, which every mask has.
static SHARED U32 LaneStates[MaxBlockSize];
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
