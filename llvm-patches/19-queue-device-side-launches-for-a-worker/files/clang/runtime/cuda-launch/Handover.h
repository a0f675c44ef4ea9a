//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A kernel that waits runs only in a worker. When it is launched for real, one
/// thread queues the whole grid, and the others do nothing.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_HANDOVER_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_HANDOVER_H

#include "RootTable.h"

#pragma clang force_cuda_host_device end
static __attribute__((global)) void retryHandover(const WorkerDescriptor *W,
                                                  U32 Id);
#pragma clang force_cuda_host_device begin

/// Starts a worker on the task \p Id. No caller could be told of a failure, so
/// it ends the grid with an error.
OUTLINE void startAlone(const WorkerDescriptor &W, U32 Id) {
  U32 Index = claimRoot(noise(), RootCount);
  if (Index == RootCount) {
    // To wait here could keep out the workers that would free a root.
    struct Arguments {
      const WorkerDescriptor *W;
      U32 Id;
    } *Buffer = static_cast<Arguments *>(__cudaCDP2GetParameterBufferV2(
        reinterpret_cast<const void *>(retryHandover), {1, 1, 1}, {1, 1, 1},
        0));
    if (!Buffer)
      __builtin_trap();
    *Buffer = {&W, Id};
    if (launchBuffer(Buffer, TailStream) != Success)
      __builtin_trap();
    return;
  }

  TaskHead Head = taskAt(Id).Head;
  const KernelDescriptor &K = W.Kernels[Head.Kernel];
  Room Needed = roomNeeded(K, shapeAt(Id, K)->threads(), Head.Extent);
  __nv_launch_roots[Index].Streams[0] = {Id, Id};
  Forecast F = {Needed, min(Head.Units, MaxTeams), true};
  if (!fits(Needed, launchFirstRound(W, Index, F)))
    __builtin_trap();
}

/// Makes a task of the running grid, without its arguments.
OUTLINE U32 describeOwnGrid(const KernelDescriptor &K) {
  Configuration C = {gridSize(), blockSize(), dynamicShared(), BlockStream};
  U32 Cells = taskCells(K, 1), Id = allocateCells(Cells, noise() % 0x10000);
  if (!Id || !isValid(K, C))
    __builtin_trap();
  Launch L = describe(K, C, {MaxBlockSize, ~0u});
  taskAt(Id).Head = {0, L.Size.Units, U16(K.Id), U16(L.Flags), Cells, C.Shared};
  *shapeAt(Id, K) = L.Size;
  return Id;
}

INLINE void handOver(const WorkerDescriptor &W, const KernelDescriptor &K,
                     const void *Arguments) {
  Dim3 Thread = threadIndex(), Block = blockIndex();
  if (Thread.X | Thread.Y | Thread.Z | Block.X | Block.Y | Block.Z)
    return;
  U32 Id = describeOwnGrid(K);
  copyArguments(shapeAt(Id, K) + 1, Arguments, K);
  startAlone(W, Id);
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_HANDOVER_H
