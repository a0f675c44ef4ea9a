// The default stream runs a block's launches one at a time, each with its descendants.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ run
#include "order.h"

__global__ void appendThroughChild(int *log, int digit) { append<<<1, 1>>>(log, digit); }
__global__ void increment(int *total) {
  int before = *total;
  pause(5000);
  *total = before + 1;
}

__global__ void parent(int *log, int *total) {
  if (threadIdx.x == 63)
    appendThroughChild<<<1, 1>>>(log, 1);
  __syncthreads();
  increment<<<1, 1>>>(total);
  if (threadIdx.x == 0)
    append<<<1, 1>>>(log, 9);
}

int main() {
  DeviceArray<int> log(1), total(1);
  parent<<<1, 64>>>(log.data, total.data);
  EXPECT(log.read()[0] == 19 && total.read()[0] == 64);
  return finish(1);
}
