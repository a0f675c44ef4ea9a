//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A team with no work.
///
/// It sets its idle bit and polls its mailbox. Whoever clears the bit owes it
/// mail. After a while it leaves, so no team holds its place for long against
/// one that is not yet resident. The last of the round's own grid stays to the
/// end, as the captain.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_IDLING_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_IDLING_H

#include "Parking.h"
#include "TeamMemory.h"

/// A range of a task's units, or with an empty range, a stream.
struct Mail {
  U32 Task;
  union {
    U32 Parent;
    /// What the sender knows of a pass over the kernel.
    U32 Cost;
  };
  U32 First, End;

  static Mail ofStream(Position P) { return {P.Task, {P.Parent}, 1, 1}; }
  bool isStream() const { return First == End; }
  /// Its two halves may arrive apart, and neither is zero.
  bool isWhole() const { return Task && End; }
};

INLINE U32 &idleWord(U32 Line, U32 Word) {
  return reinterpret_cast<U32 *>(&ourRoot().Idle[Line].Value)[Word];
}

INLINE bool roundHasEnded() {
  return load(ourRoot().Ended[blockIndex().X % Lines].Value) ==
         Us.ThisRound.Number;
}

/// A round that keeps needing helpers keeps them longer than this.
constexpr U64 IdleCycles = 60000;

/// Returns nothing once the round has ended, or the team has waited enough.
INLINE Mail awaitMail() {
  Root &R = ourRoot();
  U32 Seat = blockIndex().X, Bit = 1u << Seat / Lines % 32;
  U32 &Word = idleWord(Seat % Lines, Seat / Lines / 32);
  if (!Us.IsSeated)
    Us.IsSeated = !exchange(R.Seats[Seat], 1);
  if (!Us.IsSeated) {
    while (Us.IsCaptain && !roundHasEnded())
      pause(200);
    return {};
  }

  fetchOr(Word, Bit);
  Span Patience = Span::fromNow(IdleCycles << Us.ThisRound.Growth);
  for (U32 Polls = 0;; ++Polls) {
    auto Got = __builtin_bit_cast(Mail, load(R.Mailboxes[Seat]));
    bool HasEnded = Polls % 4 == 0 && roundHasEnded();
    if (Got.isWhole()) {
      store(R.Mailboxes[Seat], 0);
      acquire();
      return Got;
    }
    if ((HasEnded || (!Us.IsCaptain && Patience.isOver())) &&
        fetchAnd(Word, ~Bit) & Bit)
      break;
  }
  store(R.Seats[Seat], 0);
  Us.IsSeated = false;
  return {};
}

/// The last busy team gets the root grid's tails, or else ends the round.
INLINE Mail stopBeingBusy() {
  Root &R = ourRoot();
  releaseFrame();
  releaseRetired();
  Us.IsBusy = false;
  U32 &Busy = R.Busy[blockIndex().X % Lines].Value;
  if (fetchAdd(Busy, -1) != 1)
    return {};
  // The others of the line may have left writes for whoever is last.
  acquire();
  release();
  if (fetchAdd(R.BusyLines.Value, -1) != 1)
    return {};
  acquire();
  StreamEnds Tails = R.Tails;
  if (Tails.First && !R.Parked) {
    taskAt(Tails.Last).Head.Next = 0;
    R.Tails = {};
    store(Busy, 1);
    store(R.BusyLines.Value, 1);
    return Mail::ofStream({Tails.First, 0});
  }
  release();
  for (Line<U32> &Ended : R.Ended)
    store(Ended.Value, Us.ThisRound.Number);
  return {};
}

/// Gives up the team's hold on the root, or passes it to the next round.
INLINE void leaveRoot() {
  Root &R = ourRoot();
  acquire();
  if (Us.IsCaptain && R.Parked)
    return launchNextRound();
  release();
  if (fetchAdd(R.Crew.Value, -1) == 1)
    releaseRoot(Us.ThisRound.Root);
}

/// Returns nothing when the team is to leave.
INLINE Mail findWork() {
  Us.Refusals = 0;
  Mail Got = Us.IsBusy ? stopBeingBusy() : Mail{};
  if (!Got.Task && (Us.IsSeated || !roundHasEnded()))
    Got = awaitMail();
  if (!Got.Task && !Us.ThisRound.Growth && !Us.IsCaptain) {
    release();
    if (fetchAdd(ourRoot().Crew.Value, -CrewMember) / CrewMember != 1) {
      releasePage();
      return {};
    }
    Us.IsCaptain = true;
    if (!roundHasEnded())
      Got = awaitMail();
  }
  Us.IsBusy = Got.Task;
  if (!Got.Task) {
    releasePage();
    leaveRoot();
  }
  return Got;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_IDLING_H
