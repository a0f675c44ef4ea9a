// A __managed__ variable needs no relocatable device code.
//@ flags: -fno-gpu-rdc
//@ run
#include "check.h"

__device__ __managed__ double value = 1.5;
__global__ void square() { value *= value; }

int main() {
  value += 0.5;
  square<<<1, 1>>>();
  must(cudaDeviceSynchronize());
  EXPECT(value == 4);
  return finish(1);
}
