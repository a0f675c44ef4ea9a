// Quicksort in which one thread partitions, and launches each half into a stream of its own.
//@ run: 3000
//@ bench: 2,048 keys = 2048
//@ bench: 65,536 keys = 65536
#include "bench.h"

constexpr int shortRun = 16;

__device__ void insertionSort(int *keys, int count) {
  for (int i = 1; i < count; ++i) {
    int key = keys[i], j = i;
    for (; j && keys[j - 1] > key; --j)
      keys[j] = keys[j - 1];
    keys[j] = key;
  }
}

__global__ void quicksort(int *keys, int count);

__device__ void sortApart(int *keys, int count) {
  if (count < 2)
    return;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  quicksort<<<1, 1, 0, stream>>>(keys, count);
  cudaStreamDestroy(stream);
}

__global__ void quicksort(int *keys, int count) {
  if (count <= shortRun)
    return insertionSort(keys, count);
  int pivot = keys[count / 2], left = 0, right = count - 1;
  while (left <= right) {
    while (keys[left] < pivot)
      ++left;
    while (keys[right] > pivot)
      --right;
    if (left <= right) {
      int key = keys[left];
      keys[left++] = keys[right];
      keys[right--] = key;
    }
  }
  sortApart(keys, right + 1);
  sortApart(keys + left, count - left);
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1);
  allowPendingLaunches(count / 4);
  std::vector<int> input(count);
  for (int &key : input)
    key = randomBelow(1 << 30);

  DeviceArray<int> keys(count);
  measure([&] { keys.assign(input); }, [&] { quicksort<<<1, 1>>>(keys.data, count); });
  std::sort(input.begin(), input.end());
  EXPECT(keys.read() == input);
  return finish(1);
}
