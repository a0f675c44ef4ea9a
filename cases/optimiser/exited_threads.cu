// Barriers and warp operations leave out the threads that have returned or never existed.
//@ queued
//@ run
// expected-no-diagnostics
#include "order.h"

__global__ void barriers(int alive) {
  __shared__ int cells[1024];
  if (threadIdx.x >= alive)
    return;
  cells[threadIdx.x] = threadIdx.x + blockIdx.x;
  __syncthreads();
  int next = (threadIdx.x + 1) % alive;
  bool right = cells[next] == next + blockIdx.x;
  int odd = __syncthreads_count(threadIdx.x % 2);
  bool all = __syncthreads_and(right), any = __syncthreads_or(threadIdx.x == alive - 1);
  if (threadIdx.x == 0)
    EXPECT(odd == alive / 2 && all && any);
}

__global__ void warps(int alive) {
  if (threadIdx.x >= alive) {
    pause(2000);
    return;
  }
  unsigned voters = __ballot_sync(~0u, true);
  int first = __shfl_sync(~0u, threadIdx.x, 0);
  __syncwarp();
  if (threadIdx.x == alive - 1)
    EXPECT(__popc(voters) == (alive - 1) % 32 + 1 && first == (alive - 1) / 32 * 32);
}

__global__ void parent(int threads) {
  int alive = threadIdx.x * 7 % threads + 1;
  barriers<<<2, threads>>>(alive);
  warps<<<2, threads>>>(alive);
}

int main() {
  for (int threads : {1, 20, 96, 250, 1024})
    parent<<<1, 40>>>(threads);
  return finish(5 * 40 * 4);
}
