// With recursion a kernel has only the default stack, and the queue's own calls fit in it.
//@ queued
//@ run
// expected-no-diagnostics
#include "check.h"

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void leaf(int *sum, int n) {
  if (blockIdx.x + threadIdx.x == 0)
    atomicAdd(sum, fibonacci(n));
}

// The large grids need rounds of their own, and the streams need helpers.
__global__ void middle(int *sum, int n) {
  int blocks = threadIdx.x < 2 ? 70000 : 1;
  leaf<<<blocks, 32, 0, cudaStreamPerThread>>>(sum, fibonacci(n));
}

__global__ void parent(int *sum, int n) { middle<<<1, 100>>>(sum, fibonacci(n)); }

int main() {
  DeviceArray<int> sum(1);
  parent<<<5, 2>>>(sum.data, 5);
  EXPECT(sum.read()[0] == 10 * 100 * 5);
  return finish(1);
}
