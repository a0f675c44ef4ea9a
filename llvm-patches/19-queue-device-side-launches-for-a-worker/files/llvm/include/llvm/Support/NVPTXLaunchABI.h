//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the NVPTX launch optimiser tells its device runtime, which is in
/// clang/runtime/cuda-launch. That is freestanding, so this includes nothing.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_SUPPORT_NVPTXLAUNCHABI_H
#define LLVM_SUPPORT_NVPTXLAUNCHABI_H

namespace llvm::nvptx_launch {

enum KernelTraits : unsigned {
  /// It launches or waits.
  Launches = 1 << 0,
  /// The threads of a block must run together, and not a warp at a time.
  ByBlock = 1 << 1,
  /// It may run for long.
  Loops = 1 << 2,
  Waits = 1 << 3,
  HasBarriers = 1 << 4,
  HasWarpOperations = 1 << 5,
  HasDynamicShared = 1 << 6,
  /// No worker can run it.
  RealOnly = 1 << 7,
};

struct KernelDescriptor {
  const void *Entry;
  /// Its index in the module's array of descriptors.
  unsigned Id;
  unsigned Traits;
  unsigned ArgumentBytes;
  unsigned MaxThreads;
  unsigned StaticShared;
  /// What each thread keeps across a wait. The first word is the runtime's.
  unsigned FrameBytes;
};

enum WorkerTraits : unsigned {
  /// Launches that are not tails lead to more launches.
  Branches = 1 << 0,
  /// The work is all in warps or single threads, so any team size suits it.
  AnyTeamSize = 1 << 1,
  GivesDynamicShared = 1 << 2,
};

/// What the runtime has learnt of a worker from the GPU. It starts as zeros.
struct WorkerCache {
  unsigned MaxThreads;
  unsigned Capacities[4];
};

struct WorkerDescriptor {
  const void *Entry;
  const KernelDescriptor *Kernels;
  WorkerCache *Cache;
  unsigned Traits;
  /// The most that its kernels are known to need.
  unsigned Threads, Shared, FrameBytes;
};

/// A body's first argument starts with threadIdx, blockDim, blockIdx and
/// gridDim.
constexpr unsigned IndexWords = 12;

/// The state of a root grid's thread, which starts as zeros.
constexpr unsigned RootThreadBytes = 16;

/// What the launches of a root kernel are like.
enum RootHabits : unsigned {
  /// None is in a loop. Without this, nothing else is known.
  BoundedLaunches = 1 << 0,
  /// They are of kernels that launch nothing.
  OnlyLeaves = 1 << 1,
  /// Each is made for only one value of threadIdx.x, or of blockIdx.x.
  OneThreadInX = 1 << 2,
  OneBlockInX = 1 << 3,
  /// The rest counts the places that launch.
  LaunchSite = 1 << 4,
};

/// The alignment of a task's arguments, and of a thread's frame.
constexpr unsigned RecordAlignment = 16;

/// The alignment of the shared memory that a worker gives a block.
constexpr unsigned SharedAlignment = 128;

constexpr unsigned MaxBlockSize = 1024;

/// The most shared memory that fits beside a worker's own.
constexpr unsigned MaxShared = 42 << 10;

/// The handles that CUDA defines for streams.
enum StreamHandle : unsigned {
  BlockStream = 0,
  ThreadStream = 2,
  TailStream = 3,
  UnorderedStream = 4,
};

} // namespace llvm::nvptx_launch

#endif // LLVM_SUPPORT_NVPTXLAUNCHABI_H
