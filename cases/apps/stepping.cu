// Each block loops over steps. On some it prepares data, launches a child with eight times its
// threads, waits, and folds in the result. nvcc has no wait, so it builds a rewrite in which the
// grid saves its state and relaunches itself as a tail.
//@ cuda: 12..
//@ nvcc-flags: -DTAIL_REWRITE
//@ run: 5 20
//@ bench: 8 blocks, 100 steps = 8 100
//@ bench: 1,024 blocks, 100 steps = 1024 100
#include "bench.h"

constexpr int threads = 128, fanOut = 8;

__host__ __device__ unsigned advance(unsigned value, int step) { return value * 5 + step; }
__host__ __device__ bool needsChild(int block, int step) { return (block + step) % 4 == 0; }
__host__ __device__ unsigned expand(unsigned value, int part) { return value * (part + 1) ^ part; }

struct Scratch {
  unsigned input[threads], output[fanOut * threads];

  __device__ unsigned fold(unsigned value) const {
    for (int part = 0; part < fanOut; ++part)
      value += output[part * threads + threadIdx.x];
    return value;
  }
};

__global__ void child(Scratch *scratch) {
  scratch->output[threadIdx.x] =
      expand(scratch->input[threadIdx.x % threads], threadIdx.x / threads);
}

__device__ void startChild(Scratch *scratch, unsigned value) {
  scratch->input[threadIdx.x] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    child<<<1, fanOut * threads>>>(scratch);
}

#ifdef TAIL_REWRITE
// Every block runs up to its next child. `next` is the step after that, and 0 at the start.
__global__ void run(unsigned *values, Scratch *scratches, int *next, int steps, int round = 0) {
  Scratch *scratch = scratches + blockIdx.x;
  unsigned &value = values[blockIdx.x * threads + threadIdx.x];
  int step = next[blockIdx.x];
  if (step && step <= steps)
    value = scratch->fold(value);
  __syncthreads();
  for (; step < steps; ++step) {
    value = advance(value, step);
    if (needsChild(blockIdx.x, step)) {
      startChild(scratch, value);
      break;
    }
  }
  if (threadIdx.x == 0) {
    next[blockIdx.x] = step + 1;
    if (blockIdx.x == 0 && round * 4 < steps)
      run<<<gridDim, threads, 0, cudaStreamTailLaunch>>>(values, scratches, next, steps, round + 1);
  }
}
#else
__global__ void run(unsigned *values, Scratch *scratches, int *, int steps) {
  Scratch *scratch = scratches + blockIdx.x;
  unsigned value = values[blockIdx.x * threads + threadIdx.x];
  for (int step = 0; step < steps; ++step) {
    value = advance(value, step);
    if (!needsChild(blockIdx.x, step))
      continue;
    startChild(scratch, value);
    if (threadIdx.x == 0)
      cudaDeviceSynchronize();
    __syncthreads();
    value = scratch->fold(value);
  }
  values[blockIdx.x * threads + threadIdx.x] = value;
}
#endif

int main(int argc, char **argv) {
  int blocks = argument(argc, argv, 1), steps = argument(argc, argv, 2);
  std::vector<unsigned> start(blocks * threads), expected;
  for (unsigned &first : start) {
    unsigned value = first = randomBelow(1000);
    for (int step = 0; step < steps; ++step) {
      unsigned input = value = advance(value, step);
      for (int part = 0; part < fanOut && needsChild(expected.size() / threads, step); ++part)
        value += expand(input, part);
    }
    expected.push_back(value);
  }

  DeviceArray<unsigned> values(start.size());
  DeviceArray<Scratch> scratches(blocks);
  DeviceArray<int> next(blocks);
  measure(
      [&] {
        values.assign(start);
        next.clear();
      },
      [&] { run<<<blocks, threads>>>(values.data, scratches.data, next.data, steps); });
  EXPECT(values.read() == expected);
  return finish(1);
}
