// The configuration is evaluated once and before the arguments, and either may itself launch.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ run
#include "check.h"

__global__ void child(int threads) {
  if (threadIdx.x == 0)
    EXPECT(blockDim.x == threads);
}
__device__ int record(int &log, int digit) {
  log = log * 10 + digit;
  return 1;
}
__device__ int launchAndReturn(int value) {
  child<<<1, 3>>>(3);
  return value;
}

__global__ void parent() {
  int log = 0;
  child<<<record(log, 1), 1>>>(record(log, 2));
  EXPECT(log == 12);

  int threads = 4;
  child<<<1, threads>>>((threads = 9) - 5);
  child<<<1, launchAndReturn(2)>>>(launchAndReturn(2));
}

int main() {
  parent<<<1, 1>>>();
  return finish(6);
}
