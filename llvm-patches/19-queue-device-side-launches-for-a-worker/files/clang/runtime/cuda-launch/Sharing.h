//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Giving work to idle teams. Work stays with the team that made it unless
/// another is idle, so there is no queue to fill or to contend for.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SHARING_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SHARING_H

#include "Idling.h"

/// Work of fewer cycles is done before another team could help with it.
constexpr U32 WorthSharing = 6000;
/// Work of more cycles is worth launching helpers, and waiting for them.
constexpr U32 WorthWaiting = 20000;

/// Programs often let block 0 launch the next stage of the whole grid. Though
/// CUDA does not promise it, the other blocks are then done before a real child
/// starts, so the streams of that block are held back until they are.
INLINE bool holdsStreams() {
  return (Us.Current.Head.Flags & (Launches | Wide | Waits)) ==
         (Launches | Wide);
}

/// Makes the task in hand wait for \p Count more ranges or streams.
INLINE void fork(U32 Count) {
  Task &Stored = taskAt(Us.Now.Task);
  if (Us.Current.Head.Flags & Forked) {
    fetchAdd(Stored.Links.Tokens, Count);
    return;
  }
  Stored.Head.Flags = Us.Current.Head.Flags |= Forked;
  Us.Current.Links.Tokens = Count;
  Stored.Links = Us.Current.Links;
}

/// Launches a grid of helpers, if the round is short of teams.
OUTLINE void grow() {
  constexpr U32 MostGrowths = 24;
  constexpr U64 StartCycles = 25000;
  Root &R = ourRoot();
  Round Helpers = Us.ThisRound;
  U32 Teams = Helpers.Capacity, Crew = load(R.Crew.Value);
  Us.HasEnough = Span::fromNow(IdleCycles / 2);
  if (2 * (Crew / CrewMember + Crew % CrewMember - 1) > Teams ||
      load(R.Growths) >= MostGrowths ||
      !replace(R.Crew.Value, Crew, Crew + Teams))
    return;
  Helpers.Growth = fetchAdd(R.Growths, 1) + 1;
  // In the block's stream they would wait for its earlier helpers to leave.
  withNewStream([&](U64 Stream) {
    void *Buffer = prepareTeams(*Us.Worker, Helpers, Teams, blockSize().X);
    if (Buffer && launchBuffer(Buffer, Stream) == Success)
      Us.Expects = Span::fromNow(StartCycles);
    else
      fetchAdd(R.Crew.Value, -Teams);
  });
}

/// Idle teams that are owed mail: bits of one word.
struct Recruits {
  U32 Line, Word, Bits;

  void send(Mail Item) {
    store(ourRoot().Mailboxes[(Word * 32 + lowestBit(Bits)) * Lines + Line],
          __builtin_bit_cast(U32x4, Item));
    Bits &= Bits - 1;
  }
};

/// Claims up to \p Wanted idle teams of one line.
INLINE Recruits claimIdle(U32 Wanted, U32 Turn) {
  Root &R = ourRoot();
  Recruits Idle = {Turn % Lines, 0, 0};
  U32x4 Words = load(R.Idle[Idle.Line].Value);
  for (U32 I = 0; I != 4; ++I)
    if (Words[I] && (!Idle.Bits || Turn >> (I + 3) & 1))
      Idle.Word = I, Idle.Bits = Words[I];
  if (!Idle.Bits)
    return Idle;

  if (countBits(Idle.Bits) > Wanted) {
    U32 Others = __builtin_rotateright32(Idle.Bits, Turn >> 8);
#pragma nounroll
    for (U32 I = 0; I != Wanted; ++I)
      Others &= Others - 1;
    Idle.Bits ^= __builtin_rotateleft32(Others, Turn >> 8);
  }
  Idle.Bits &= fetchAnd(idleWord(Idle.Line, Idle.Word), ~Idle.Bits);
  if (Idle.Bits && !fetchAdd(R.Busy[Idle.Line].Value, countBits(Idle.Bits)))
    fetchAdd(R.BusyLines.Value, 1);
  return Idle;
}

/// Claims up to \p Wanted idle teams, and launches more if there are too few.
INLINE Recruits recruit(U32 Wanted, bool IsPatient) {
  constexpr U32 MostRefusals = 8;
  U32 Tries = Us.Refusals ? 1 : 3;
  for (U32 Turn = noise();; ++Turn) {
    if (Recruits Found = claimIdle(Wanted, Turn); Found.Bits) {
      Us.Refusals = 0;
      return Found;
    }
    if (Tries > 1) {
      --Tries;
      continue;
    }
    if ((++Us.Refusals > MostRefusals || IsPatient) && Us.HasEnough.isOver())
      grow();
    if (!IsPatient || Us.Expects.isOver())
      return {};
  }
}

INLINE void shareBacklog() {
  while (Us.Backlog) {
    Recruits Helpers = recruit(Us.BacklogCount, /*IsPatient=*/true);
    if (!Helpers.Bits)
      return;
    Position First = popBacklog();
    release();
    Helpers.send(Mail::ofStream(First));
    while (Helpers.Bits)
      Helpers.send(Mail::ofStream(popBacklog()));
  }
}

INLINE U32 &costOfPass() {
  return Us.Costs[Us.Current.Head.Kernel % (sizeof Us.Costs / sizeof(U32))];
}

/// Divides the units from \p First on between this team and up to \p Others,
/// in multiples of \p Grain.
INLINE void shareRange(U32 First, U32 Others, U32 Grain, bool IsPatient) {
  Recruits Helpers = recruit(Others, IsPatient);
  if (!Helpers.Bits)
    return;
  U32 Pieces = countBits(Helpers.Bits) + 1, Grains = (Us.End - First) / Grain;
  fork(Pieces - 1);
  if (holdsStreams())
    fetchAdd(otherRanges(Us.Now.Task), Pieces - 1);
  release();
  U32 Each = Grains / Pieces, Longer = Grains % Pieces;
  U32 End = Us.End;
  for (U32 Piece = Pieces - 1; Piece; --Piece) {
    U32 Start = First + (Piece * Each + min(Piece, Longer)) * Grain;
    Helpers.send({Us.Now.Task, {costOfPass()}, Start, End});
    End = Start;
  }
  Us.End = End;
}

/// Shares a wide task if that is worth it. Returns where the next step ends,
/// which is soon enough to think again.
INLINE U32 planWideStep(U32 First) {
  constexpr float StepCycles = 16000, PieceCycles = 1500;
  TaskHead Head = Us.Current.Head;
  U32 &Cost = costOfPass();
  if (!Cost)
    Cost = Head.Flags & Loops ? WorthWaiting + 1 : 700;

  // A pass gives every warp of the team one unit, or the whole team one block.
  U32 PassUnits = Head.Flags & ByBlock ? 1 : teamWarps();
  float UnitPasses = __nvvm_rcp_approx_ftz_f(PassUnits);
  if (Head.Flags & Batch)
    UnitPasses *= Head.Extent * __nvvm_rcp_approx_ftz_f(Head.Units);
  U32 Left = Us.End - First;
  float Work = max(Left * UnitPasses, 1) * Cost;
  if (Work > WorthSharing) {
    // Slow warps gain from a multiprocessor to every few.
    bool IsSlow = Cost > WorthWaiting;
    U32 Grain = Head.Flags & Batch && !(Head.Flags & ByLaunch)
                    ? 1
                    : min(PassUnits, IsSlow ? 4 : ~0u);
    U32 Pieces = min(min(Left >> lowestBit(Grain), 33),
                     IsSlow ? ~0u : U32(Work * (1 / PieceCycles)));
    if (Pieces > 1)
      shareRange(First, Pieces - 1, Grain, Work > WorthWaiting);
  }

  U32 Passes = max(U32(StepCycles * __nvvm_rcp_approx_ftz_f(Cost)), 1);
  U32 Units = Passes * __nvvm_rcp_approx_ftz_f(UnitPasses) + 0.5f;
  if (Head.Flags & ByLaunch)
    Units = (Units | (PassUnits - 1)) + 1;
  Units = Head.Flags & Launches ? 1 : min(max(Units, 1), Us.End - First);
  Us.StepPasses = max(U32(Units * UnitPasses + 0.9f), 1);
  Us.StepStart = cycles();
  return First + Units;
}

INLINE void timeWideStep() {
  float Elapsed = U32(cycles()) - Us.StepStart;
  costOfPass() = U32(Elapsed * __nvvm_rcp_approx_ftz_f(Us.StepPasses)) | 1;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_SHARING_H
