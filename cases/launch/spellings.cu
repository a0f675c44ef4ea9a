// Split chevrons, braces, packs and decltype are all launches.
//@ run
//@ no-nvcc: it takes fewer of them
#include "check.h"

__global__ void child(unsigned threads) {
  if (threadIdx.x + threadIdx.y + blockIdx.y == 0)
    EXPECT(blockDim.x * blockDim.y == threads);
}

template <class... Shape>
__device__ auto launch(unsigned threads, Shape... shape) -> decltype(child<<<shape...>>>(threads)) {
  child<<<shape...>>>(threads);
}

__global__ void parent(unsigned n) {
  // clang-format off
  child << <1, n >> 1 >> > (4);
  child << < 1, n > > > (8);
  // clang-format on
  child<<<{1, 2}, {3, 4}>>>(12);
  launch(5, 1, 5);
}

int main() {
  // clang-format off
  parent << <1, 1 >> > (8);
  // clang-format on
  return finish(4);
}
