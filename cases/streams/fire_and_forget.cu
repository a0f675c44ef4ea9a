// Fire-and-forget children see their parent's writes, and finish before the host's next kernel.
//@ cuda: 12..
//@ run
#include "order.h"

__global__ void add(const int *term, int *sum) { atomicAdd(sum, *term); }
__global__ void parent(int *terms, int *sum) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  terms[index] = index;
  add<<<1, 1, 0, cudaStreamFireAndForget>>>(terms + index, sum);
}

int main() {
  DeviceArray<int> terms(1000), sum(1);
  parent<<<10, 100>>>(terms.data, sum.data);
  expectLog<<<1, 1>>>(sum.data, 999 * 1000 / 2);
  return finish(1);
}
