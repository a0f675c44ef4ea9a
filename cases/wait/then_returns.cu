// A thread that waits and then returns holds up the barrier that the others are at.
//@ cuda: 12..
//@ run
//@ no-nvcc: it has no wait
#include "check.h"

__global__ void child(int *cell) { *cell = 7; }

__global__ void parent(int *cells) {
  if (threadIdx.x == 0) {
    child<<<1, 1>>>(cells + blockIdx.x);
    cudaDeviceSynchronize();
    return;
  }
  __syncthreads();
  EXPECT(cells[blockIdx.x] == 7);
}

int main() {
  parent<<<20, 70>>>(DeviceArray<int>(20).data);
  return finish(20 * 69);
}
