// Device-side fills store their value, in stream order, and touch nothing else.
//@ revisions: legacy per_thread
//@[per_thread] flags: -fgpu-default-stream=per-thread
//@ run
//@ no-nvcc: libcudadevrt stores zeros whatever the value
#include "order.h"

constexpr size_t size = 1 << 25, pitch = 100, rows = 10;

__global__ void parent(unsigned char *bytes) {
  append<<<1, 1>>>((int *)(bytes + 4), 1);
  EXPECT(cudaMemsetAsync(bytes + 3, 0x15a, size - 8) == cudaSuccess);
  EXPECT(cudaMemset2DAsync(bytes + 7, pitch, 2, 40, 3) == cudaSuccess);
  EXPECT(cudaMemset3DAsync({bytes + 1000, pitch, pitch, rows}, 3, {17, 2, 3}) == cudaSuccess);
  EXPECT(cudaMemsetAsync(bytes + 5000, 0, 9, 0) == cudaSuccess);
  EXPECT(cudaMemsetAsync(nullptr, 1, 9) == cudaErrorInvalidValue);
}

int main() {
  DeviceArray<unsigned char> bytes(size);
  parent<<<1, 1>>>(bytes.data);
  must(cudaDeviceSynchronize());

  std::vector<unsigned char> expected(size);
  memset(&expected[3], 0x5a, size - 8);
  for (size_t y = 0; y < 3; ++y)
    memset(&expected[7 + y * pitch], 2, 40);
  for (size_t z = 0; z < 3; ++z)
    for (size_t y = 0; y < 2; ++y)
      memset(&expected[1000 + (z * rows + y) * pitch], 3, 17);
  memset(&expected[5000], 0, 9);
  EXPECT(bytes.read() == expected);
  return finish(6);
}
