// Threads that wait and then return hold up the barrier that the others are at.
//@ cuda: 12..
//@ run
//@ no-nvcc: it has no wait
#include "order.h"

__global__ void child(int *cell) {
  pause(100000);
  *cell = 7;
}

__global__ void oneThread(int *cells, int) {
  if (threadIdx.x == 0) {
    child<<<1, 1>>>(cells + blockIdx.x);
    cudaDeviceSynchronize();
    return;
  }
  __syncthreads();
  EXPECT(cells[blockIdx.x] == 7);
}

__global__ void oneWarp(int *cells, int) {
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0)
      child<<<1, 1>>>(cells + blockIdx.x);
    __syncwarp();
    cudaDeviceSynchronize();
    return;
  }
  __syncthreads();
  EXPECT(cells[blockIdx.x] == 7);
}

__global__ void whoeverLaunched(int *cells, int one) {
  int pending = 0;
  if (threadIdx.x == 0) {
    child<<<1, 1>>>(cells + blockIdx.x);
    pending = one;
  }
  __syncthreads();
  if (pending) {
    cudaDeviceSynchronize();
    return;
  }
  __syncthreads();
  EXPECT(cells[blockIdx.x] == 7);
}

int main() {
  for (auto *parent : {oneThread, oneWarp, whoeverLaunched})
    parent<<<20, 70>>>(DeviceArray<int>(20).data, 1);
  return finish(20 * (69 + 38 + 69));
}
