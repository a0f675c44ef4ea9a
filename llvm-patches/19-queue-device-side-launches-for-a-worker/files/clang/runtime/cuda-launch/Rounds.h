//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sizing and launching the grids of a worker. Each block of one is a team.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROUNDS_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROUNDS_H

#include "Root.h"

/// The most that a team can have.
INLINE Room limitsOf(const WorkerDescriptor &W) {
  U32 Threads = W.Cache->MaxThreads;
  if (!Threads) {
    Threads = MaxBlockSize;
#pragma nounroll
    while (Threads > MinTeamSize && !occupancy(W.Entry, Threads, 0))
      Threads /= 2;
    W.Cache->MaxThreads = Threads;
  }
  return {Threads, MaxShared};
}

/// Rounds \p Wanted up to what a team can have, or down to the most it can.
INLINE Room roomFor(Room Wanted, Room Limits) {
  U32 Threads = MinTeamSize;
  while (Threads < min(Wanted.Threads, Limits.Threads))
    Threads *= 2;
  return {Threads, min(roundUp(Wanted.Shared, SharedUnit), Limits.Shared)};
}

/// How many teams can run at once.
INLINE U32 capacityOf(const WorkerDescriptor &W, Room Team) {
  U32 &Cached = W.Cache->Capacities[lowestBit(Team.Threads / MinTeamSize)];
  U32 Known = Cached;
  if (Known && Known >> 16 == Team.Shared)
    return Known & 0xffff;
  U32 Teams = occupancy(W.Entry, Team.Threads, Team.Shared) * multiprocessors();
  if (W.FrameBytes) {
    // Each team holds a suspended block for every level that it is below.
    U64 Held = (U64(W.FrameBytes) * Team.Threads + Team.Shared) *
               (W.Traits & Branches ? 24 : 1);
    Teams = min(Teams, PoolPages / 2 / U32(Held / PageBytes + 1));
  }
  Teams = min(max(Teams, 1), MaxTeams);
  Cached = Team.Shared << 16 | Teams;
  return Teams;
}

/// Returns the parameter buffer for a grid of \p Teams, or null.
INLINE void *prepareTeams(const WorkerDescriptor &W, Round R, U32 Teams,
                          U32 Threads) {
  void *Buffer = __cudaCDP2GetParameterBufferV2(W.Entry, {Teams, 1, 1},
                                                {Threads, 1, 1}, R.shared());
  if (Buffer)
    *static_cast<Round *>(Buffer) = R;
  return Buffer;
}

/// Prepares the next round of a root, to be launched as a tail. It starts with
/// \p Teams teams, if that many fit.
OUTLINE void *prepareRound(const WorkerDescriptor &W, U32 Index,
                           const Room &Team, U32 Teams) {
  Root &R = __nv_launch_roots[Index];
  U32 Number = load(R.LastRound) + 1, Capacity = capacityOf(W, Team);
  Teams = min(Teams, Capacity);
  void *Buffer =
      prepareTeams(W, {Number, Index, Capacity, Team.Shared / SharedUnit, 0},
                   Teams, Team.Threads);
  if (Buffer) {
    R.LastRound = Number;
    for (U32 Line = 0; Line != Lines; ++Line)
      R.Busy[Line].Value = (Teams + Lines - 1 - Line) / Lines;
    R.BusyLines.Value = min(Teams, Lines);
    R.Growths = 0;
    fetchAdd(R.Crew.Value, Teams * CrewMember);
  }
  return Buffer;
}

/// What the first launch suggests about all of a root's.
struct Forecast {
  Room Needed;
  U32 Streams;
  bool IsHeavy;
};

/// Launches the first round of a root. Returns its room, or none on failure.
INLINE Room launchFirstRound(const WorkerDescriptor &W, U32 Index, Forecast F) {
  Room Team = {max(F.Needed.Threads, W.Threads),
               max(F.Needed.Shared, W.Shared)};
  // With few streams, each can have more threads.
  if (W.Traits & AnyTeamSize) {
    U32 Threads = MaxBlockSize;
    while (Threads > MinTeamSize &&
           Threads * F.Streams > multiprocessors() * MaxBlockSize)
      Threads /= 2;
    Team.Threads = max(Team.Threads, Threads);
  }
  // Other launches may ask for more, and a few words a thread are usual.
  if (W.Traits & GivesDynamicShared)
    Team.Shared = max(Team.Shared, W.Shared + max(Team.Threads, 256) * 16);
  Team = roomFor(Team, limitsOf(W));

  bool Spreads = F.IsHeavy || W.Traits & Branches;
  void *Buffer = prepareRound(W, Index, Team,
                              max(F.Streams, Spreads ? multiprocessors() : 1));
  U32 &Crew = __nv_launch_roots[Index].Crew.Value;
  if (Buffer && launchBuffer(Buffer, TailStream) == Success) {
    fetchAdd(Crew, 1);
    return Team;
  }
  store(Crew, 0);
  return {};
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROUNDS_H
