//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The GPU's instructions and NVIDIA's device runtime, without CUDA's headers.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_RUNTIME_CUDA_LAUNCH_HARDWARE_H
#define LLVM_CLANG_RUNTIME_CUDA_LAUNCH_HARDWARE_H

#include "llvm/Support/NVPTXLaunchABI.h"

#define INLINE static inline __attribute__((always_inline))
#define OUTLINE static __attribute__((noinline))
#define RARELY(Condition) __builtin_expect(bool(Condition), false)
#define SHARED __attribute__((shared))
/// The optimiser makes these common, so one copy serves a whole program.
#define GLOBAL __attribute__((device, weak))

using namespace llvm::nvptx_launch;
using U16 = unsigned short;
using U32 = unsigned;
using U64 = unsigned long long;
using U32x4 = U32 __attribute__((ext_vector_type(4)));

struct Dim3 {
  U32 X, Y, Z;
};

/// Values of cudaError_t.
enum Status : U32 {
  Success = 0,
  InvalidConfiguration = 9,
  PendingCountExceeded = 69,
};

// A call through another type than the program declares would be indirect.
extern "C" {
void *__cudaCDP2GetParameterBufferV2(const void *Kernel, Dim3 Grid, Dim3 Block,
                                     U32 Shared);
Status __cudaCDP2LaunchDeviceV2(void *Buffer, void *Stream);
Status __cudaCDP2GetLastError();
Status __cudaCDP2StreamCreateWithFlags(U64 *Stream, U32 Flags);
Status __cudaCDP2StreamDestroy(void *Stream);
Status __cudaCDP2OccupancyMaxActiveBlocksPerMultiprocessor(U32 *Blocks,
                                                           const void *Kernel,
                                                           U32 Threads,
                                                           U64 Shared);
}

INLINE Status launchBuffer(void *Buffer, U64 Stream) {
  return __cudaCDP2LaunchDeviceV2(Buffer, reinterpret_cast<void *>(Stream));
}

/// How many such blocks fit on a multiprocessor; 0 if the launch is invalid.
OUTLINE U32 occupancy(const void *Kernel, U32 Threads, U32 Shared) {
  U32 Blocks = 0;
  __cudaCDP2OccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, Kernel, Threads,
                                                      Shared);
  return Blocks;
}

/// Calls \p Use with a new stream, or with the block's if there is none to
/// have.
template <class Function> INLINE void withNewStream(Function Use) {
  constexpr U32 NonBlocking = 1;
  U64 Stream = BlockStream;
  bool IsNew = __cudaCDP2StreamCreateWithFlags(&Stream, NonBlocking) == Success;
  Use(IsNew ? Stream : BlockStream);
  if (IsNew)
    __cudaCDP2StreamDestroy(reinterpret_cast<void *>(Stream));
}

/// The shared memory that a block may have without the host's permission.
constexpr U32 DefaultSharedLimit = 48 << 10;
constexpr U32 WarpSize = 32;

#define READ_DIM3(Name)                                                        \
  Dim3 {                                                                       \
    U32(__nvvm_read_ptx_sreg_##Name##_x()),                                    \
        U32(__nvvm_read_ptx_sreg_##Name##_y()),                                \
        U32(__nvvm_read_ptx_sreg_##Name##_z())                                 \
  }
INLINE Dim3 threadIndex() { return READ_DIM3(tid); }
INLINE Dim3 blockSize() { return READ_DIM3(ntid); }
INLINE Dim3 blockIndex() { return READ_DIM3(ctaid); }
INLINE Dim3 gridSize() { return READ_DIM3(nctaid); }

INLINE U64 volume(Dim3 Size) { return U64(Size.X) * (Size.Y * Size.Z); }
INLINE U32 linear(Dim3 Index, Dim3 Size) {
  return (Index.Z * Size.Y + Index.Y) * Size.X + Index.X;
}

INLINE U64 gridId() {
  U64 Id;
  asm("mov.u64 %0, %%gridid;" : "=l"(Id));
  return Id;
}
INLINE U32 dynamicShared() {
  U32 Bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(Bytes));
  return Bytes;
}
INLINE U32 lane() { return __nvvm_read_ptx_sreg_laneid(); }
INLINE U32 multiprocessor() { return __nvvm_read_ptx_sreg_smid(); }
INLINE U32 multiprocessors() { return __nvvm_read_ptx_sreg_nsmid(); }
INLINE U64 cycles() { return __nvvm_read_ptx_sreg_clock64(); }

/// A span of time. A block that is preempted may resume on a multiprocessor
/// whose clock is far ahead or behind, and either of those ends the span.
struct Span {
  U64 Start, Length;

  static Span fromNow(U64 Cycles) { return {cycles(), Cycles}; }
  bool isOver() const { return cycles() - Start >= Length; }
};

INLINE void pause(U32 Nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(Nanoseconds) : "memory");
}
/// Brings a sector into the first-level cache, which `prefetch` does not.
INLINE void preload(const void *Address) {
  if (*static_cast<const U32 *>(Address) == 0x9e3779b9)
    pause(0);
}
/// These order this thread's accesses, and those that it has seen through a
/// barrier. One waits for writes, and the other empties the cache.
INLINE void release() {
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
}
INLINE void acquire() {
  __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE);
}

INLINE void syncWarp(U32 Lanes = ~0u) { __nvvm_bar_warp_sync(Lanes); }

// Relaxed accesses to what other threads may be changing.
template <class T> INLINE T load(const T &Place) {
  return *static_cast<const volatile T *>(&Place);
}
template <class T> INLINE void store(T &Place, decltype(T()) Value) {
  *static_cast<volatile T *>(&Place) = Value;
}
template <class T> INLINE T fetchAdd(T &Place, decltype(T()) Value) {
  return __atomic_fetch_add(&Place, Value, __ATOMIC_RELAXED);
}
template <class T> INLINE T fetchOr(T &Place, decltype(T()) Value) {
  return __atomic_fetch_or(&Place, Value, __ATOMIC_RELAXED);
}
template <class T> INLINE T fetchAnd(T &Place, decltype(T()) Value) {
  return __atomic_fetch_and(&Place, Value, __ATOMIC_RELAXED);
}
template <class T> INLINE T fetchMax(T &Place, decltype(T()) Value) {
  return __atomic_fetch_max(&Place, Value, __ATOMIC_RELAXED);
}
template <class T> INLINE T exchange(T &Place, decltype(T()) Value) {
  return __atomic_exchange_n(&Place, Value, __ATOMIC_RELAXED);
}
template <class T>
INLINE bool replace(T &Place, decltype(T()) Old, decltype(T()) New) {
  return __scoped_atomic_compare_exchange_n(&Place, &Old, New, false,
                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                            __MEMORY_SCOPE_DEVICE);
}

template <class T> INLINE T min(T A, decltype(T()) B) { return A < B ? A : B; }
template <class T> INLINE T max(T A, decltype(T()) B) { return A < B ? B : A; }
INLINE U32 divideUp(U32 Value, U32 By) { return (Value + By - 1) / By; }
INLINE U32 roundUp(U32 Value, U32 To) { return divideUp(Value, To) * To; }
INLINE U32 countBits(U32 Bits) { return __builtin_popcount(Bits); }
INLINE U32 lowestBit(U32 Bits) { return __builtin_ctz(Bits); }

/// A number that differs from thread to thread and from call to call.
INLINE U32 noise() {
  U32 Seed = U32(cycles()) +
             (blockIndex().X * MaxBlockSize + threadIndex().X) * 0x85ebca6bu;
  return (Seed ^ Seed >> 15) * 0x9e3779b1u >> 8;
}

#endif // LLVM_CLANG_RUNTIME_CUDA_LAUNCH_HARDWARE_H
