// Children that need a real launch, a wider worker or more shared memory keep their turn.
//@ cuda: 12..
//@ queued
//@ run
// expected-no-diagnostics
#include "check.h"

// Every thread checks that the last step is wholly done, and this one not yet.
__global__ void step(unsigned *finished, unsigned before, int *wrong) {
  extern __shared__ unsigned seen[];
  if (threadIdx.x == 0)
    seen[0] = finished[-1];
  __syncthreads();
  if (seen[0] != before)
    *wrong = 1;
  if (threadIdx.x == 0)
    atomicAdd(finished, 1);
}

constexpr int steps = 40;

__global__ void parent(unsigned *finished, int *wrong, cudaStream_t stream, int depth) {
  if (depth) {
    parent<<<1, 1>>>(finished, wrong, stream, depth - 1);
    return;
  }
  const unsigned blocks[] = {1, 30000, 3, 2, 5000, 70000, 70000, 1},
                 threads[] = {32, 700, 1, 1024, 64};
  unsigned before = 0;
  for (int i = 1; i <= steps; ++i) {
    size_t shared = i == 20 ? 47 << 10 : i == 30 ? 90 << 10 : 4 * i;
    step<<<blocks[i % 8], threads[i % 5], shared, stream>>>(finished + i, before, wrong);
    before = blocks[i % 8];
  }
  EXPECT(cudaGetLastError() == cudaSuccess);
}

int main() {
  must(cudaFuncSetAttribute(step, cudaFuncAttributeMaxDynamicSharedMemorySize, 90 << 10));
  DeviceArray<int> wrong(1);
  for (int depth : {0, 2})
    for (cudaStream_t stream : {(cudaStream_t)0, cudaStreamTailLaunch}) {
      DeviceArray<unsigned> finished(steps + 1);
      parent<<<1, 1>>>(finished.data, wrong.data, stream, depth);
      EXPECT(finished.read()[steps] == 1 && !wrong.read()[0]);
    }
  return finish(8);
}
