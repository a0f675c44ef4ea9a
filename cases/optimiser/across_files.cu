// Under LTO, launches of kernels in other files are queued too: this many would otherwise be lost.
//@ cuda: 12..
//@ flags: -foffload-lto -fcuda-optimize-launches
//@ sources: counter.cu
//@ run
//@ no-nvcc: it drops launches
#include "check.h"

__global__ void count(int *counter, dim3 step);
__device__ void countThroughHelper(int *counter);

__global__ void parent(int *counter) {
  count<<<2, 3>>>(counter, {1, 1, 1});
  countThroughHelper(counter);
}

int main() {
  DeviceArray<int> counter(1);
  parent<<<100, 100>>>(counter.data);
  EXPECT(counter.read()[0] == 70000);
  return finish(1);
}
