// The child gets its three-dimensional shape and its dynamic shared memory.
//@ run
#include "check.h"

__global__ void child(unsigned *sum) {
  extern __shared__ unsigned cells[];
  unsigned size = blockDim.x * blockDim.y * blockDim.z;
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  cells[thread] = block * size + thread;
  __syncthreads();
  atomicAdd(sum, cells[size - 1 - thread]);
}
__global__ void parent(unsigned *sum, dim3 grid, dim3 block) {
  child<<<grid, block, block.x * block.y * block.z * sizeof(unsigned)>>>(sum);
}

int main() {
  DeviceArray<unsigned> sum(1);
  parent<<<1, 1>>>(sum.data, dim3(2, 3, 4), dim3(5, 6, 7));
  unsigned threads = 24 * 210;
  EXPECT(sum.read()[0] == threads * (threads - 1) / 2);
  return finish(1);
}
