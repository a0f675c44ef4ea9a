// A million launches can be pending with the default limit. Past the pool's size they
// fail with the CUDA error, and the rest still run.
//@ cuda: 12..
//@ flags: -fcuda-optimize-launches
//@ run
//@ no-nvcc: it drops launches or hangs
#include "check.h"

using Count = unsigned long long;

__global__ void add(Count *sum, Count a, Count b, Count c) { atomicAdd(sum, a + b - c); }

__global__ void fromEachThread(Count *sum, cudaStream_t stream) {
  add<<<1, 1, 0, stream>>>(sum, threadIdx.x, 1, threadIdx.x);
}
__global__ void inLoop(Count *sum, int launches, Count *refused) {
  for (int i = 0; i < launches; ++i) {
    add<<<1, 1>>>(sum, i, 1, i);
    if (cudaGetLastError() == cudaErrorLaunchPendingCountExceeded)
      atomicAdd(refused, 1);
  }
}
__global__ void fromChild(Count *sum, Count *refused) { inLoop<<<1000, 1>>>(sum, 1000, refused); }
__global__ void chain(Count *sum, int remaining) {
  if (++*sum, remaining > 1)
    chain<<<1, 1, 0, cudaStreamTailLaunch>>>(sum, remaining - 1);
}

int main() {
  DeviceArray<Count> sum(1), refused(1);
  auto take = [](DeviceArray<Count> &counter) {
    Count value = counter.read()[0];
    counter.clear();
    return value;
  };
  for (cudaStream_t stream : {(cudaStream_t)0, cudaStreamPerThread, cudaStreamFireAndForget}) {
    fromEachThread<<<4000, 250>>>(sum.data, stream);
    EXPECT(take(sum) == 1000000);
  }
  inLoop<<<1000, 1>>>(sum.data, 1000, refused.data);
  EXPECT(take(sum) == 1000000 && take(refused) == 0);

  inLoop<<<1000, 1>>>(sum.data, 4000, refused.data);
  Count ran = take(sum);
  EXPECT(ran >= 1000000 && ran < 4000000 && ran + take(refused) == 4000000);

  fromChild<<<1, 1>>>(sum.data, refused.data);
  EXPECT(take(sum) == 1000000 && take(refused) == 0);
  // This is more than the pool holds, so finished launches must be reused.
  chain<<<1, 1>>>(sum.data, 2500000);
  EXPECT(take(sum) == 2500000);
  return finish(7);
}
