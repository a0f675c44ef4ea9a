// A grid-wide barrier works in relocatable code, where it may call into the device runtime.
//@ arch: sm_80
//@ flags: --cuda-include-ptx=sm_80
//@ run
#include "check.h"
#include <cooperative_groups.h>

__device__ unsigned arrived;

__global__ void meet() {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  atomicAdd(&arrived, 1);
  grid.sync();
  if (threadIdx.x == 0)
    EXPECT(arrived == grid.size());
}

int main() {
  must(cudaLaunchCooperativeKernel((void *)meet, 4, 64, nullptr));
  return finish(4);
}
