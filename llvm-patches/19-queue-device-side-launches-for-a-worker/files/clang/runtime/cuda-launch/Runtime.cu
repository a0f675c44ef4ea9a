//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device runtime of the NVPTX launch optimiser, which links it as bitcode
/// and inlines these functions. See llvm/lib/Target/NVPTX/Launch/LaunchOpt.cpp.
///
//===----------------------------------------------------------------------===//

#pragma clang force_cuda_host_device begin
#include "Execution.h"
#include "Handover.h"
#include "RootLaunch.h"
#pragma clang force_cuda_host_device end

#define HOOK extern "C" __attribute__((device, always_inline))
#define CONFIGURATION_PARAMETERS                                               \
  U32 GridX, U32 GridY, U32 GridZ, U32 BlockX, U32 BlockY, U32 BlockZ,         \
      U32 Shared, U64 Stream
#define CONFIGURATION                                                          \
  {{GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ}, Shared, Stream}

// For a root grid.

HOOK U32 __nv_launch_from_root(const KernelDescriptor *K,
                               CONFIGURATION_PARAMETERS, const void *Arguments,
                               const WorkerDescriptor *W, U32 Habits,
                               RootThread *Thread) {
  return launchFromRoot(*W, *K, CONFIGURATION, Arguments, Habits, *Thread);
}

/// The same, for a kernel whose registers cannot be limited.
extern "C" __attribute__((device, noinline)) U32 __nv_launch_from_root_apart(
    const KernelDescriptor *K, CONFIGURATION_PARAMETERS, const void *Arguments,
    const WorkerDescriptor *W, U32 Habits, RootThread *Thread) {
  return launchFromRoot(*W, *K, CONFIGURATION, Arguments, Habits, *Thread);
}

HOOK U64 __nv_launch_root_stream(RootThread *Thread) {
  return FirstCreatedStream + RootOwner{*Thread}.newList(/*ForWarp=*/false);
}

HOOK void __nv_launch_hand_over(const KernelDescriptor *K,
                                const void *Arguments,
                                const WorkerDescriptor *W) {
  handOver(*W, *K, Arguments);
}

static __attribute__((global)) void retryHandover(const WorkerDescriptor *W,
                                                  U32 Id) {
  startAlone(*W, Id);
}

/// A kernel gets the registers of its hungriest callee. ptxas holds a function
/// to the limit of any kernel that calls it, and these never run.
extern "C" __attribute__((global)) void
__nv_launch_register_limit(const WorkerDescriptor *W, const Forecast *F,
                           U32 N) {
  if (isClearForDirect(N) && findOrOpenRoot(*W, *F, N))
    allocateCells(N, N);
}

extern "C" __attribute__((global)) void
__nv_launch_register_limit_apart(const KernelDescriptor *K, U32 N,
                                 const WorkerDescriptor *W,
                                 RootThread *Thread) {
  __nv_launch_from_root_apart(K, N, N, N, N, N, N, N, N, K, W, N, Thread);
}

// For a worker.

HOOK void __nv_launch_start_team(const WorkerDescriptor *W, U64 ThisRound) {
  startTeam(*W, __builtin_bit_cast(Round, ThisRound));
}

HOOK U32 __nv_launch_next_step(const WorkerDescriptor *W) {
  return nextStep(*W);
}

HOOK void __nv_launch_run_step(const KernelDescriptor *K, Body *Run) {
  runStep(*K, Run);
}

// For a body.

HOOK U32 __nv_launch_from_team(const KernelDescriptor *K,
                               CONFIGURATION_PARAMETERS,
                               const void *Arguments) {
  return launchFromTeam(*K, CONFIGURATION, Arguments);
}

HOOK U64 __nv_launch_team_stream() { return TeamOwner::newStream(); }

HOOK bool __nv_launch_pass_barrier(VirtualThread *T, bool MayWait) {
  return passBarrier(*T, MayWait);
}

HOOK U32 __nv_launch_count_at_barrier(VirtualThread *T, bool Vote) {
  return countAtBarrier(*T, Vote);
}

HOOK U32 __nv_launch_gather_lanes(VirtualThread *T, U32 Mask) {
  return gatherLanes(*T, Mask);
}

HOOK void __nv_launch_begin_wait() { store(Us.IsWaiting, 1); }
