// CUB's device-wide algorithms run from inside a kernel.
//@ cuda: 12..
//@ flags: -Wno-pass-failed
//@ run
#include "check.h"
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

constexpr int count = 50000;

__global__ void parent(char *scratch, size_t size, int *keys, int *sorted, int *prefix, int *sum) {
  EXPECT(cub::DeviceRadixSort::SortKeys(scratch, size, keys, sorted, count) == cudaSuccess);
  EXPECT(cub::DeviceScan::ExclusiveSum(scratch, size, sorted, prefix, count) == cudaSuccess);
  EXPECT(cub::DeviceReduce::Sum(scratch, size, keys, sum, count) == cudaSuccess);
}

int main() {
  std::vector<int> shuffled(count), ascending(count), sums(count);
  for (int i = 0; i < count; ++i) {
    shuffled[i] = i * 7919 % count;
    ascending[i] = i;
    sums[i] = i * (i - 1LL) / 2;
  }
  DeviceArray<char> scratch(1 << 24);
  DeviceArray<int> keys(shuffled), sorted(count), prefix(count), sum(1);
  parent<<<1, 1>>>(scratch.data, scratch.size, keys.data, sorted.data, prefix.data, sum.data);
  EXPECT(sorted.read() == ascending && prefix.read() == sums);
  EXPECT(sum.read()[0] == sums.back() + count - 1);
  return finish(5);
}
