// A parameter buffer that may go to either of two kernels holds the arguments of the larger.
//@ cuda: 12..
//@ run
//@ no-nvcc: it has no wait
#include "check.h"

struct Large {
  int *out;
  int values[14];
};
__global__ void large(Large arguments) { *arguments.out = arguments.values[13]; }
__global__ void small(int *out) { *out = 1; }

__global__ void parent(int *out, bool isLarge) {
  auto *buffer = (Large *)cudaGetParameterBuffer(alignof(Large), sizeof(Large));
  buffer->out = out;
  buffer->values[13] = 42;
  if (isLarge) {
    cudaLaunchDevice((void *)large, buffer, 1, 1, 0, 0);
    out[1] = 1;
  } else {
    out[2] = cudaLaunchDevice((void *)small, buffer, 1, 1, 0, 0);
  }
  cudaDeviceSynchronize();
  EXPECT(*out == (isLarge ? 42 : 1));
}

int main() {
  for (bool isLarge : {false, true})
    parent<<<1, 1>>>(DeviceArray<int>(3).data, isLarge);
  return finish(2);
}
