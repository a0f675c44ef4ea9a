// A few launches that each fill the GPU.
//@ run: 200000
//@ bench: 8 launches of 1,048,576 threads = 1048576
//@ bench: 8 launches of 67,108,864 threads = 67108864
#include "bench.h"

constexpr int launches = 8;

__global__ void scale(unsigned *values, int count, unsigned term) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] = values[i] * 3 + term + i;
}

__global__ void parent(unsigned *values, int count, int rounds) {
  for (int round = 0; round < rounds; ++round)
    scale<<<blocksFor(count, 256), 256>>>(values, count, round);
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1);
  std::vector<unsigned> expected(count);
  for (int i = 0; i < count; ++i)
    for (int round = 0; round < launches; ++round)
      expected[i] = expected[i] * 3 + round + i;

  DeviceArray<unsigned> values(count);
  measure([&] { values.clear(); }, [&] { parent<<<1, 1>>>(values.data, count, launches); });
  EXPECT(values.read() == expected);
  return finish(1);
}
