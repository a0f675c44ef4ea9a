// What programs do around a wait works: the depth limit, streams, events, copies, large children
// and children in other files.
//@ revisions: plain forced_cdp1 lto
//@[forced_cdp1] flags: -DCUDA_FORCE_CDP1_IF_SUPPORTED --cuda-include-ptx=sm_90
//@[forced_cdp1] arch: sm_90
//@[lto] flags: -foffload-lto
//@ cuda: 12..
//@ sources: other.cu
//@ run
//@ no-nvcc: it has no wait
#include "order.h"

__global__ void increment(int *values);

__global__ void withEvents(int *log) {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  append<<<1, 1, 0, first>>>(log, 1);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  append<<<1, 1, 0, second>>>(log, 2);
  cudaDeviceSynchronize();
  EXPECT(*log == 12);
  append<<<1, 1, 0, first>>>(log, 3);
  cudaDeviceSynchronize();
  EXPECT(*log == 123);
}

__global__ void withCopies(int *values, int count) {
  int *copy = values + count;
  cudaMemsetAsync(values, 1, count * sizeof(int));
  increment<<<count / 256, 256>>>(values);
  cudaMemcpyAsync(copy, values, count * sizeof(int), cudaMemcpyDeviceToDevice);
  cudaMemsetAsync(values, 0, count * sizeof(int));
  cudaDeviceSynchronize();
  EXPECT(values[count - 1] == 0 && copy[0] == 0x01010102 && copy[count - 1] == 0x01010102);
}

int main() {
  size_t depth = 0;
  must(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 16));
  must(cudaDeviceGetLimit(&depth, cudaLimitDevRuntimeSyncDepth));
  EXPECT(depth == 16);
  withEvents<<<1, 1>>>(DeviceArray<int>(1).data);
  for (int count : {256, 1 << 22})
    withCopies<<<1, 1>>>(DeviceArray<int>(2 * count).data, count);
  return finish(5);
}
