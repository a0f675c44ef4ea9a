// A child's cluster size and launch bounds hold when it is launched from the device.
//@ cuda: 12..
//@ arch: sm_90
//@ flags: --cuda-include-ptx=sm_90
//@ run
#include "check.h"

__global__ void __cluster_dims__(2, 2, 1) clustered() {
  unsigned blocks;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  EXPECT(blocks == 4);
}
__global__ void __launch_bounds__(64) bounded() { EXPECT(false); }

__global__ void parent() {
  clustered<<<dim3(4, 2), 1>>>();
  bounded<<<1, 65>>>();
  EXPECT(cudaGetLastError() != cudaSuccess);
}

int main() {
  parent<<<1, 1>>>();
  return finish(9);
}
