// A bad configuration launches nothing, and sets the last error of its own thread alone.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ run
#include "check.h"

__global__ void never() { EXPECT(false); }

__global__ void parent(dim3 grid, dim3 block, size_t shared) {
  if (threadIdx.x == 0)
    never<<<grid, block, shared>>>();
  __syncthreads();
  cudaError_t expected = threadIdx.x == 0 ? cudaErrorInvalidConfiguration : cudaSuccess;
  EXPECT(cudaPeekAtLastError() == expected && cudaGetLastError() == expected);
  EXPECT(cudaGetLastError() == cudaSuccess);
}

int main() {
  parent<<<1, 2>>>(0, 32, 0);
  parent<<<1, 2>>>(1, 2048, 0);
  parent<<<1, 2>>>(1, 32, 1 << 20);
  return finish(12);
}
