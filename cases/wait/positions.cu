// A wait may be anywhere, and the caller then sees what its block's children wrote.
//@ revisions: optimised debug off
//@[debug] flags: -O0 -g
//@[off] flags: -fno-cuda-optimize-launches
//@ cuda: 12..
//@ run
//@ no-nvcc: it has no wait
#include "order.h"

__global__ void add(int *value, int term) {
  pause(20000);
  atomicAdd(value, term);
}
__global__ void addThroughChild(int *value, int term) {
  add<<<1, 1, 0, cudaStreamTailLaunch>>>(value, term);
}

__global__ void last(int *value) {
  add<<<1, 1>>>(value, 1);
  cudaDeviceSynchronize();
}

__global__ void inLoop(int *values) {
  int *value = values + threadIdx.x;
  for (int round = 1; round <= threadIdx.x % 4 + 1; ++round) {
    addThroughChild<<<1, 1, 0, cudaStreamPerThread>>>(value, 2);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && *value == 2 * round);
  }
}

__global__ void beforeBarrier(int *values) {
  for (int round = 1; round <= 3; ++round) {
    if (threadIdx.x == 0) {
      add<<<2, 50>>>(values + blockIdx.x, 1);
      cudaDeviceSynchronize();
    }
    __syncthreads();
    int seen = __syncthreads_count(values[blockIdx.x] == 100 * round);
    if (threadIdx.x == 69)
      EXPECT(seen == blockDim.x);
  }
}

__global__ void beforeShuffle(int *value) {
  int seen = 0;
  if (threadIdx.x == 5) {
    add<<<1, 7>>>(value, 1);
    cudaDeviceSynchronize();
    seen = *value;
  }
  EXPECT(__shfl_sync(~0u, seen, 5) == 7);
}

__global__ void forAnotherThread(int *value) {
  if (threadIdx.x == 40)
    add<<<1, 1, 0, cudaStreamFireAndForget>>>(value, 3);
  __syncthreads();
  if (threadIdx.x == 0) {
    cudaDeviceSynchronize();
    EXPECT(*value == 3);
  }
}

__device__ __noinline__ int addAndRead(int *value, int term) {
  add<<<1, 1>>>(value, term);
  cudaDeviceSynchronize();
  return *value;
}
__global__ void inFunctionOfSomeBlocks(int *values) {
  if (blockIdx.x % 3 == 0)
    EXPECT(addAndRead(values + blockIdx.x, 1) + addAndRead(values + blockIdx.x, 2) == 4);
}

// A tail is not waited for, since it cannot start until the grid is done.
__global__ void withTail(int *log) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 3);
  append<<<1, 1>>>(log, 1);
  cudaDeviceSynchronize();
  *log = *log * 10 + 2;
}

__global__ void aboveWait(int *values) { inFunctionOfSomeBlocks<<<9, 1>>>(values); }

int main() {
  auto fresh = [] { return DeviceArray<int>(64).data; };
  int *value = fresh(), *log = fresh();
  last<<<3, 4>>>(value);
  expectLog<<<1, 1>>>(value, 12);
  inLoop<<<1, 40>>>(fresh());
  beforeBarrier<<<5, 70>>>(fresh());
  beforeShuffle<<<1, 20>>>(fresh());
  forAnotherThread<<<1, 64>>>(fresh());
  inFunctionOfSomeBlocks<<<9, 1>>>(fresh());
  aboveWait<<<1, 1>>>(fresh());
  withTail<<<1, 1>>>(log);
  expectLog<<<1, 1>>>(log, 123);
  return finish(1 + 100 + 15 + 20 + 1 + 3 + 3 + 1);
}
