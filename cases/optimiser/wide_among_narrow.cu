// Two lanes of a warp launch blocks too wide for the worker, while the others go on launching.
//@ cuda: 12..
//@ queued
//@ run
// expected-no-diagnostics
#include "check.h"

constexpr int lanes = 30, repeats = 4, roots = 50;

__global__ void count(unsigned *total) {
  __syncthreads();
  atomicAdd(total, 1);
}

__global__ void parent(unsigned *total, const unsigned *widths) {
  if (threadIdx.x < lanes)
    for (int i = 0; i < repeats; ++i)
      count<<<1, widths[threadIdx.x * repeats + i], 0, cudaStreamTailLaunch>>>(total);
}

int main() {
  DeviceArray<unsigned> total(1), widths(lanes * repeats);
  unsigned expected = 0;
  for (int root = 0; root < roots; ++root) {
    std::vector<unsigned> wanted(lanes * repeats, 1);
    wanted[16 * repeats + root % repeats] = 447;
    wanted[29 * repeats + root / repeats % repeats] = 708;
    must(cudaMemcpy(widths.data, wanted.data(), wanted.size() * sizeof(unsigned),
                    cudaMemcpyHostToDevice));
    parent<<<1, 68>>>(total.data, widths.data);
    expected += lanes * repeats - 2 + 447 + 708;
  }
  EXPECT(total.read()[0] == expected);
  return finish(1);
}
