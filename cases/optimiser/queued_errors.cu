// A queued thread has a last error of its own, and gets the errors that a real one does.
//@ queued
//@ run
// expected-no-diagnostics
#include "check.h"

__global__ void __launch_bounds__(64) bounded() {}
__global__ void tiled(int *out) {
  __shared__ int tile[8192];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  *out = tile[0];
}

__global__ void tries(int *out) {
  EXPECT(cudaGetLastError() == cudaSuccess);
  bounded<<<dim3(1, 65536), 1>>>();
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
  bounded<<<1, 65>>>();
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
  tiled<<<1, 1, 17 << 10>>>(out);
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
  tiled<<<1, 1, 16 << 10>>>(out);
  EXPECT(cudaGetLastError() == cudaSuccess);
  void *memory;
  cudaMalloc(&memory, size_t(1) << 40);
  EXPECT(cudaPeekAtLastError() == cudaErrorMemoryAllocation);
}

__global__ void parent(int *out) { tries<<<2, 1>>>(out); }

int main() {
  parent<<<1, 4>>>(DeviceArray<int>(1).data);
  return finish(8 * 6);
}
