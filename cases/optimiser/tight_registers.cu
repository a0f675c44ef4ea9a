// A parent that is held to few registers, or has all the static shared memory, can still queue.
//@ queued
//@ run
// expected-no-diagnostics
#include "check.h"

__global__ void count(int *counter) { atomicAdd(counter, 1); }

__global__ void __launch_bounds__(1024, 2) tight(int *counter) { count<<<1, 1>>>(counter); }

__global__ void roomy(int *counter) {
  __shared__ int cells[12288];
  cells[threadIdx.x * 12] = 1;
  __syncthreads();
  count<<<1, cells[(1023 - threadIdx.x) * 12]>>>(counter);
}

int main() {
  DeviceArray<int> counter(1);
  tight<<<1, 1024>>>(counter.data);
  roomy<<<1, 1024>>>(counter.data);
  EXPECT(counter.read()[0] == 2048);
  return finish(1);
}
