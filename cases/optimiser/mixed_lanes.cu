// The lanes of one warp launch different kernels at once: one that launches, and one that does not.
//@ revisions: inlined apart
//@[apart] define: APART
//@ cuda: 12..
//@ queued
//@ run
// expected-no-diagnostics
#include "check.h"

__global__ void leaf(unsigned *total) { atomicAdd(total, 1); }
__global__ void branch(unsigned *total) { leaf<<<1, 2>>>(total); }

// A call that is not inlined makes a root's launches share one copy of the runtime.
__device__ __noinline__ unsigned pick(unsigned lane) { return lane % 3; }

__global__ void mixed(unsigned *total) {
#ifdef APART
  unsigned choice = pick(threadIdx.x);
#else
  unsigned choice = threadIdx.x % 3;
#endif
  for (int round = 0; round < 4; ++round)
    (choice ? leaf : branch)<<<1, 1>>>(total);
  __syncthreads();
}

__global__ void above(unsigned *total) { mixed<<<2, 9>>>(total); }

int main() {
  DeviceArray<unsigned> total(1);
  mixed<<<2, 9>>>(total.data);
  above<<<3, 1>>>(total.data);
  EXPECT(total.read()[0] == 4 * 2 * 4 * (6 + 3 * 2));
  return finish(1);
}
