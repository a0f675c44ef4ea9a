// Device-side copies take their place in a stream, which defaults to the block's.
//@ revisions: legacy per_thread
//@[per_thread] flags: -fgpu-default-stream=per-thread
//@[per_thread] nvcc-flags: --default-stream per-thread
//@ run
#include "order.h"

__global__ void parent(int *cells) {
  const size_t size = sizeof(int);
  append<<<1, 1>>>(cells, 1);
  EXPECT(cudaMemcpyAsync(cells + 1, cells, size, cudaMemcpyDeviceToDevice) == cudaSuccess);
  append<<<1, 1>>>(cells + 1, 2);
  EXPECT(cudaMemcpy2DAsync(cells + 2, 2 * size, cells, size, size, 2, cudaMemcpyDeviceToDevice) ==
         cudaSuccess);

  cudaMemcpy3DParms volume = {};
  volume.srcPtr = {cells, size, size, 1};
  volume.dstPtr = {cells + 5, size, size, 1};
  volume.extent = {size, 1, 2};
  volume.kind = cudaMemcpyDeviceToDevice;
  EXPECT(cudaMemcpy3DAsync(&volume) == cudaSuccess);
}

int main() {
  DeviceArray<int> cells(7);
  parent<<<1, 1>>>(cells.data);
  must(cudaDeviceSynchronize());
  EXPECT(cells.read() == std::vector<int>{1, 12, 1, 0, 12, 1, 12});
  return finish(4);
}
