// A kernel with a launch that its input never reaches.
//@ run: 10000
//@ bench: 65,536 threads = 65536
//@ bench: 67,108,864 threads = 67108864
#include "bench.h"

__global__ void repair(int *value) { *value = threadIdx.x; }

__global__ void increment(int *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  if (values[i] < 0)
    repair<<<1, 1>>>(values + i);
  else
    values[i] += i % 5;
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1);
  std::vector<int> expected(count);
  for (int i = 0; i < count; ++i)
    expected[i] = i % 5;

  DeviceArray<int> values(count);
  measure([&] { values.clear(); },
          [&] { increment<<<blocksFor(count, 256), 256>>>(values.data, count); });
  EXPECT(values.read() == expected);
  return finish(1);
}
