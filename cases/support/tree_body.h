// What the kernels of the random launch trees do. Every grid notes, on one clock, when its first
// thread starts and its last one ends.
#pragma once
#include "check.h"

enum Into { blockStream, threadStream, firstStream, secondStream, anyTime, asTail };

// What each of `threads` threads does in each of a grid's first `blocks` blocks.
struct Launch {
  int kernel, blocks, threads, repeats;
  Into into;
  // Whether it comes after a barrier, and after an event that the first stream recorded there.
  bool afterBarrier, afterEvent;
  // Whether those threads then wait for their block's children.
  bool thenWaits;
};

struct Record {
  unsigned long long key;
  // The start is inverted, so that atomicMax finds the earliest.
  unsigned start, end, threads, sum;
};

struct Log {
  static constexpr unsigned size = 1 << 15;
  Record records[size];
  unsigned clock;
};

// A grid's identity, from which its shape follows.
using Key = unsigned long long;

__host__ __device__ inline Key childKey(Key parent, int launch, int block, int thread, int repeat) {
  Key key = (parent + ((launch * 64 + block) * 64 + thread) * 64 + repeat + 1) * 0x9e3779b97f4a7c15;
  return (key ^ key >> 29) * 0xbf58476d1ce4e5b9 | 1;
}

// A wait has a record too, whose end is when it returned.
__host__ __device__ inline Key waitKey(Key grid, int launch, int block, int thread) {
  return childKey(grid, launch, block, thread, 63);
}

struct Shape {
  dim3 grid, block;
  __host__ __device__ unsigned blocks() const { return grid.x * grid.y * grid.z; }
  __host__ __device__ unsigned threads() const { return block.x * block.y * block.z; }
};

// Mostly small, sometimes wider than a worker, and now and then large enough for a real launch.
__host__ __device__ inline Shape shapeOf(Key key) {
  auto draw = [&](unsigned limit) { return unsigned((key /= 1021) % limit) + 1; };
  switch (unsigned kind = draw(400); kind < 4 ? kind : 4 + kind % 4) {
  case 1:
    return {dim3(17000), dim3(draw(130))};
  case 2:
    return {dim3(draw(3000), 2), dim3(draw(64))};
  case 3:
    return {dim3(draw(3)), dim3(draw(1024))};
  case 4:
    return {dim3(1), dim3(1)};
  case 5:
    return {{draw(2), draw(2), draw(2)}, {draw(9), draw(4), draw(3)}};
  default:
    return {dim3(draw(3)), dim3(draw(70))};
  }
}

enum Work { plain, staticShared, dynamicShared, warpVotes };

// The threads from this one on return at once.
__host__ __device__ inline unsigned stayers(Key key, unsigned threads) {
  return key & 2 ? threads : (key >> 8) % threads + 1;
}

// A thread of a grid in the tree. Its lifetime is what the grid's record notes.
struct Visit {
  Key key;
  Log *log;
  Record *record;
  unsigned block, thread, alive;
  // What it left in shared memory, which must outlast any wait.
  const unsigned *cell = nullptr;

  __device__ Visit(Log *log, Key key) : key(key), log(log) {
    block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    alive = stayers(key, blockDim.x * blockDim.y * blockDim.z);
    record = recordOf(key);
    if (isClocked())
      atomicMax(&record->start, ~atomicAdd(&log->clock, 1));
  }
  __device__ ~Visit() {
    atomicAdd(&record->threads, !cell || *cell == block * 5 + thread);
    if (isClocked())
      atomicMax(&record->end, atomicAdd(&log->clock, 1));
  }
  __device__ Record *recordOf(Key key) const {
    unsigned slot = key >> 40;
    for (Key found;
         (found = atomicCAS(&log->records[slot % Log::size].key, 0, key)) && found != key;)
      ++slot;
    return &log->records[slot % Log::size];
  }
  __device__ bool isClocked() const { return thread % 32 == 0; }

  // Adds to the grid's sum a value that other threads supply, in the way that `work` names.
  template <Work work> __device__ void compute() {
    unsigned value = block * 5 + thread;
    if constexpr (work == staticShared || work == dynamicShared) {
      __shared__ unsigned fixed[1024];
      extern __shared__ unsigned sized[];
      unsigned *cells = work == staticShared ? fixed : sized;
      cell = &(cells[thread] = value);
      __syncthreads();
      value = cells[(thread + 1) % alive];
    } else if constexpr (work == warpVotes) {
      value = __shfl_sync(~0u, value, 0) + __popc(__ballot_sync(~0u, true));
    }
    atomicAdd(&record->sum, value * (thread + 1));
  }

  __device__ bool takesPart(Launch rule) const {
    return block < rule.blocks && thread < rule.threads;
  }
  __device__ void noteWait(int index) const {
    recordOf(waitKey(key, index, block, thread))->end = atomicAdd(&log->clock, 1);
  }

  template <class Kernel>
  __device__ void launch(Kernel kernel, int index, Launch rule, cudaStream_t stream, int depth) {
    if (takesPart(rule))
      for (int repeat = 0; repeat < rule.repeats; ++repeat) {
        Key child = childKey(key, index, block, thread, repeat);
        Shape shape = shapeOf(child);
        kernel<<<shape.grid, shape.block, shape.threads() * sizeof(unsigned), stream>>>(log, child,
                                                                                        depth - 1);
      }
  }
};
