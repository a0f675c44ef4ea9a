// A chain whose steps are large, then small, then large: real tails and queued ones keep its order.
//@ cuda: 12..
//@ queued
//@ run
// expected-no-diagnostics
#include "check.h"

__device__ unsigned finished, started;

__global__ void work() {
  if (threadIdx.x == 0)
    atomicAdd(&finished, 1);
}

__global__ void step(int left) {
  EXPECT(finished == started);
  if (!left)
    return;
  unsigned blocks = left % 3 ? 5000 : 2;
  started += blocks + 1;
  work<<<blocks, 128>>>();
  step<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
  work<<<1, 1>>>();
}

int main() {
  step<<<1, 1>>>(8);
  return finish(9);
}
