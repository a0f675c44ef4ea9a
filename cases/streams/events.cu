// Created streams keep their own order, and an event orders one after another.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ run
#include "order.h"

__global__ void parent(int *log) {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);

  append<<<1, 1, 0, first>>>(log, 1);
  append<<<1, 1, 0, first>>>(log, 2);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  append<<<1, 1, 0, second>>>(log, 3);
#ifdef __clang__
  cudaEventRecordWithFlags(event, second);
#else // With nvcc, that does not link.
  cudaEventRecord(event, second);
#endif
  cudaStreamWaitEvent(0, event);
  append<<<1, 1>>>(log, 4);
  cudaEventRecord(event);
  cudaStreamWaitEvent(first, event);
  expectLog<<<1, 1, 0, first>>>(log, 1234);

  cudaEventDestroy(event);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  EXPECT(cudaGetLastError() == cudaSuccess);
}

int main() {
  parent<<<1, 1>>>(DeviceArray<int>(1).data);
  return finish(2);
}
