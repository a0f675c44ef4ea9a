// Waits nest 24 deep, in far more blocks than fit on the GPU, and in many grids at once.
//@ revisions: optimised debug
//@[debug] flags: -O0
//@ cuda: 12..
//@ run
//@ no-nvcc: it has no wait
#include "check.h"

// Each level doubles what the levels below it made, and adds its own number.
__global__ void descend(unsigned *values, int depth) {
  unsigned *value = values + blockIdx.x;
  if (threadIdx.x == 0 && depth > 1) {
    descend<<<1, blockDim.x>>>(value, depth - 1);
    cudaDeviceSynchronize();
  }
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1)
    *value = *value * 2 + depth;
}

__global__ void fibonacci(int *scratch, int n) {
  if (n < 2) {
    *scratch = n;
    return;
  }
  int *parts[] = {scratch + 1, scratch + (1 << (n - 1))};
  fibonacci<<<1, 1, 0, cudaStreamFireAndForget>>>(parts[0], n - 1);
  fibonacci<<<1, 1, 0, cudaStreamFireAndForget>>>(parts[1], n - 2);
  cudaDeviceSynchronize();
  *scratch = *parts[0] + *parts[1];
}

__global__ __attribute__((annotate("real_launches"))) void realParent(unsigned *values) {
  descend<<<1, 1, 0, cudaStreamPerThread>>>(values + threadIdx.x, 3);
}

bool isRight(const DeviceArray<unsigned> &values, int depth) {
  unsigned expected = 0;
  for (int level = 1; level <= depth; ++level)
    expected = expected * 2 + level;
  return values.read() == std::vector<unsigned>(values.size, expected);
}

int main() {
  DeviceArray<unsigned> deep(2000), wide(100000), many(600);
  descend<<<deep.size, 256>>>(deep.data, 24);
  EXPECT(isRight(deep, 24));
  descend<<<wide.size, 128>>>(wide.data, 3);
  EXPECT(isRight(wide, 3));
  realParent<<<1, many.size>>>(many.data);
  EXPECT(isRight(many, 3));

  DeviceArray<int> scratch(1 << 24);
  fibonacci<<<1, 1>>>(scratch.data, 24);
  EXPECT(scratch.read()[0] == 46368);
  return finish(4);
}
