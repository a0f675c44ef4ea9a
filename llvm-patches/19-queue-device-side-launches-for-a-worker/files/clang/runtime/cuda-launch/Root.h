//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The state of one real grid's queued launches, and of the worker that runs
/// them.
///
/// Between uses, a root's streams, mailboxes, seats and idle bits are all zero.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOT_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOT_H

#include "Enqueue.h"

constexpr U32 RootSets = 32, RootWays = 8, RootCount = RootSets * RootWays;
constexpr U32 RootStreams = CreatedStreams;
constexpr U32 MaxTeams = 1024, MinTeamSize = 128;

struct alignas(8) StreamEnds {
  U32 First, Last;
};

/// What many teams read at once is spread over cache lines.
template <class T> struct alignas(128) Line {
  T Value;
};
constexpr U32 Lines = 8;

/// In Root::Crew, one team of a round's own grid.
constexpr U32 CrewMember = 1 << 16;

struct Root {
  StreamEnds Streams[RootStreams];
  U32x4 Mailboxes[MaxTeams];
  /// Whether a team has the mailbox and the idle bit of this number.
  U32 Seats[MaxTeams];
  /// Team number T is in line T % Lines.
  Line<U32x4> Idle[Lines];
  /// The number of the last round that ran out of work.
  Line<U32> Ended[Lines];
  /// For each line of teams, how many have work; and how many lines have any.
  Line<U32> Busy[Lines], BusyLines;
  /// The teams of the round's own grid that have not left, as CrewMember each.
  /// The low half counts the others, and one for whoever will end the round.
  Line<U32> Crew;
  StreamEnds Tails;
  /// A list of the streams that wait for the next round, and what they need.
  U32 Parked, ParkedCount;
  Room Wanted;
  /// How often helpers have been launched in this round.
  U32 Growths;
  U32 LastRound;
  /// The key of the grid that opened it.
  U64 Grid;
};

/// A team's shared memory is a multiple of this.
constexpr U32 SharedUnit = 32;

/// In place of its grid's notice: a root is in use, and no grid may add to it.
constexpr U64 ClosedRoot = ~0ull;

GLOBAL Root __nv_launch_roots[RootCount];
GLOBAL __attribute__((aligned(128))) U64 __nv_launch_owners[RootCount];

/// A root, or a round, makes this many real launches at most. That leaves most
/// of the default 2048 pending launches to others.
constexpr U32 MostDirect = 512;
/// For a few grids, the key above a count of their real launches.
GLOBAL U64 __nv_launch_direct[RootCount];

/// A worker's one argument.
struct Round {
  U64 Number : 27, Root : 8, Capacity : 11, SharedUnits : 11;
  /// 0 for the round's own grid, and from 1 for the helpers that it launches.
  U64 Growth : 5;

  U32 shared() const { return SharedUnits * SharedUnit; }
};

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ROOT_H
