//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checking a launch and making a task of it, for root grids and teams alike.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ENQUEUE_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ENQUEUE_H

#include "Task.h"

/// What is written between the chevrons.
struct Configuration {
  Dim3 Grid, Block;
  U32 Shared;
  U64 Stream;
};

/// A stream that a kernel creates is only a number, from here on. Streams may
/// share a list, since running more in order than was asked for is allowed.
constexpr U32 FirstCreatedStream = 16, CreatedStreams = 1024;

/// Returns the handle, with any that is not one of ours as the block's stream.
INLINE U32 knownStream(U64 Handle) {
  bool IsKnown =
      Handle >= ThreadStream && Handle < FirstCreatedStream + CreatedStreams;
  return IsKnown ? Handle : BlockStream;
}

/// What a team can give a block.
struct Room {
  U32 Threads, Shared;
};

INLINE Room roomNeeded(const KernelDescriptor &K, U32 Threads, U32 Shared) {
  return {K.Traits & ByBlock ? Threads : 0,
          K.StaticShared + (K.Traits & HasDynamicShared ? Shared : 0)};
}
INLINE bool fits(Room Needed, Room Given) {
  return Needed.Threads <= Given.Threads && Needed.Shared <= Given.Shared;
}

INLINE bool isValid(const KernelDescriptor &K, const Configuration &C) {
  bool InRange = (C.Grid.X - 1 < 0x7fffffff) & (C.Grid.Y - 1 < 0xffff) &
                 (C.Grid.Z - 1 < 0xffff) & (C.Block.X - 1 < MaxBlockSize) &
                 (C.Block.Y - 1 < MaxBlockSize) & (C.Block.Z - 1 < 64) &
                 (U32(volume(C.Block)) <= K.MaxThreads);
  // No real launch can stand in for a kernel that waits.
  return InRange && !(K.Traits & Waits && volume(C.Grid) >> 31);
}

/// Whether only NVIDIA's runtime can tell if a block fits a multiprocessor. \p
/// Flags are the launch's.
INLINE bool isDoubtful(const WorkerDescriptor &W, const KernelDescriptor &K,
                       const Configuration &C, U32 Flags) {
  // Near the limit, ptxas's padding and what the host has allowed both matter.
  constexpr U32 Margin = 1024;
  // This many threads never lack registers.
  constexpr U32 FewThreads = 256;
  if (U64(C.Shared) + K.StaticShared + Margin > DefaultSharedLimit ||
      K.Traits & RealOnly)
    return true;
  return RARELY(Flags & (Large | Oversize)) &&
         volume(C.Block) >
             (Flags & Large ? FewThreads : load(W.Cache->MaxThreads));
}

/// Asks NVIDIA's runtime about each launch that \p IsDoubtful. The other lanes
/// wait, since that query can hang if they run on.
INLINE bool isRefused(const KernelDescriptor &K, const Configuration &C,
                      bool IsDoubtful) {
  U32 Lanes = __nvvm_activemask();
  if (!RARELY(__nvvm_vote_any_sync(Lanes, IsDoubtful)))
    return false;
  bool Refused = IsDoubtful && !occupancy(K.Entry, volume(C.Block), C.Shared);
  syncWarp(Lanes);
  return Refused;
}

/// The warps of the grid, or a number that is large enough.
INLINE U32 countWarps(const Configuration &C, U32 LeastPerBlock = 1) {
  return U32(min(volume(C.Grid), 1 << 26)) *
         max(divideUp(volume(C.Block), WarpSize), LeastPerBlock);
}

/// A launch as a task of its own would describe it.
struct Launch {
  Shape Size;
  U32 Flags;
  bool CanJoinBatch;
};

INLINE Launch describe(const KernelDescriptor &K, const Configuration &C,
                       Room Given) {
  // From this many warps on, a real grid wins back the cost of a new round.
  constexpr U32 LargeWarps = 65536;
  // A launch in a batch cannot be divided, so it must be a few passes at most.
  U32 BatchPasses = K.Traits & Loops ? 2 : 8;
  constexpr U32 BatchArgumentBytes = 240;
  // A multiprocessor runs this many warps without slowing any.
  constexpr U32 NarrowWarps = 4;

  U32 TeamWarps = Given.Threads / WarpSize;
  bool Blocks = K.Traits & ByBlock;
  U32 Warps = countWarps(C, Blocks ? TeamWarps : 1);
  U32 Units = Blocks ? volume(C.Grid) : Warps;
  U32 Flags = K.Traits & KernelFlags;
  bool IsBrief =
      !(K.Traits & (Launches | Loops)) && Warps <= BatchPasses * TeamWarps;
  if (!IsBrief && Units > (Blocks ? 1 : NarrowWarps))
    Flags |= Wide;
  if (countWarps(C) == 1 && !(K.Traits & (HasBarriers | Waits)))
    Flags |= Narrow;
  Room Needed = roomNeeded(K, volume(C.Block), C.Shared);
  if (K.Traits & RealOnly || Needed.Shared > MaxShared ||
      (!(K.Traits & Waits) && Warps > LargeWarps))
    Flags |= Large;
  if (!fits(Needed, Given))
    Flags |= Oversize;
  return {{C.Grid.X, C.Grid.Y | C.Grid.Z << 16,
           C.Block.X | C.Block.Y << 11 | C.Block.Z << 22, Units},
          Flags,
          !(Flags & (Launches | Large | Oversize)) &&
              K.ArgumentBytes <= BatchArgumentBytes &&
              Warps <= BatchPasses * TeamWarps};
}

/// Adds up a number below 512 over \p Lanes.
INLINE U32 sumOver(U32 Lanes, U32 Value) {
  U32 Sum = 0;
  for (U32 Bit = 0; Bit != 9; ++Bit)
    Sum += countBits(__nvvm_vote_ballot_sync(Lanes, Value >> Bit & 1)) << Bit;
  return Sum;
}

INLINE Status launchNow(const KernelDescriptor &K, const Configuration &C,
                        const void *Arguments) {
  void *Buffer =
      __cudaCDP2GetParameterBufferV2(K.Entry, C.Grid, C.Block, C.Shared);
  if (!Buffer)
    return __cudaCDP2GetLastError();
  // A real buffer is a multiple of its 64-byte alignment.
  copyArguments(Buffer, Arguments, K);
  return launchBuffer(Buffer, C.Stream);
}

/// Queues a valid launch with \p Parent, which has `worker`, `allocate` and
/// `append`. If \p K launches nothing, \p Peers are the lanes that make this
/// call together for such a kernel. Others may be with them, since \p K can
/// differ by lane.
template <class Owner>
INLINE Status enqueue(Owner &Parent, const KernelDescriptor &K,
                      const Configuration &C, const void *Arguments, Room Given,
                      U32 Peers) {
  // One warp can run this many after another without holding up its team.
  U32 WarpsInTurn = K.Traits & Loops ? 2 : 16;
  Launch L = describe(K, C, Given);
  // A real launch would be too late to report that it does not fit.
  bool IsDoubtful = isDoubtful(Parent.worker(), K, C, L.Flags);
  U32 Stream = knownStream(C.Stream), Self = 1u << lane(), Group = Self;
  if (!(K.Traits & Launches)) {
    bool Joins = L.CanJoinBatch && !IsDoubtful &&
                 (Stream == BlockStream || Stream == UnorderedStream);
    if (Peers != Self) {
      U32 Same =
          __nvvm_match_any_sync_i32(Peers, Joins ? K.Id << 3 | Stream : ~0u);
      Group = Joins ? Same : Self;
    }
  }

  if (isRefused(K, C, IsDoubtful))
    return InvalidConfiguration;

  bool IsBatch = !(K.Traits & Launches) && Group != Self;
  U32 Count = 1, Rank = 0, Units = L.Size.Units, Extent = C.Shared;
  if (IsBatch) {
    Units = Count = countBits(Group);
    Rank = countBits(Group & (Self - 1));
    Extent = sumOver(Group, L.Size.Units);
    L.Flags = (L.Flags & KernelFlags) | Batch |
              (Stream == BlockStream ? Ordered : Wide);
    if (Stream != BlockStream && !(K.Traits & ByBlock) &&
        __nvvm_vote_all_sync(Group, L.Size.Units <= WarpsInTurn))
      L.Flags |= ByLaunch;
  }

  U32 Id = 0, Cells = taskCells(K, Count);
  if (Rank == 0 && (Id = Parent.allocate(K, Cells, IsBatch))) {
    TaskHead &Head = taskAt(Id).Head;
    TaskHead Value = {0, Units, U16(K.Id), U16(L.Flags), Cells, Extent};
    Head.Units = Units;
    reinterpret_cast<U64 *>(&Head)[1] = reinterpret_cast<U64 *>(&Value)[1];
    Parent.append(Stream, Id, IsBatch);
  }
  if (IsBatch)
    Id = __nvvm_shfl_sync_idx_i32(Group, Id, lowestBit(Group), WarpSize - 1);
  if (!Id)
    return PendingCountExceeded;
  Shape *Entry = shapeAt(Id, K, Rank);
  *Entry = L.Size;
  copyArguments(Entry + 1, Arguments, K);
  return Success;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_ENQUEUE_H
