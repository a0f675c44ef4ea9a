// Each thread's own stream keeps its order, whether named or made the default by an option.
//@ revisions: named option
//@[option] define: BY_OPTION
//@[option] flags: -fgpu-default-stream=per-thread
//@[option] nvcc-flags: --default-stream per-thread
//@ run
#include "order.h"

#ifndef BY_OPTION
#define STREAM cudaStreamPerThread
#elif defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define STREAM 0
#else
#error "the option did nothing"
#endif

__global__ void parent(int *logs) {
  for (int digit = 1; digit <= 3; ++digit)
    append<<<1, 1, 0, STREAM>>>(logs + threadIdx.x, digit);
}

int main() {
  DeviceArray<int> logs(8);
  parent<<<1, 8>>>(logs.data);
  must(cudaDeviceSynchronize());
  EXPECT(logs.read() == std::vector<int>(8, 123));
  return finish(1);
}
