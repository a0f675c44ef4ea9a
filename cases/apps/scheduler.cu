// A scheduler kernel runs the next job as a child, and relaunches itself as a tail. Which job comes
// next depends on the last one's result.
//@ cuda: 12..
//@ run: 50 300
//@ bench: 100 jobs of 256 items = 100 256
//@ bench: 1,000 jobs of 4,096 items = 1000 4096
#include "bench.h"

__host__ __device__ unsigned work(unsigned item, unsigned job) {
  return job % 2 ? item * 3 + job : (item ^ job) + (item >> 3);
}
__host__ __device__ unsigned nextJob(unsigned firstItem, int remaining) {
  return firstItem % 1000 + remaining;
}

__global__ void runJob(unsigned *items, int count, unsigned job) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    items[i] = work(items[i], job);
}

__global__ void schedule(unsigned *items, int count, int remaining) {
  runJob<<<blocksFor(count, 128), 128>>>(items, count, nextJob(items[0], remaining));
  if (remaining > 1)
    schedule<<<1, 1, 0, cudaStreamTailLaunch>>>(items, count, remaining - 1);
}

int main(int argc, char **argv) {
  int jobs = argument(argc, argv, 1), count = argument(argc, argv, 2);
  std::vector<unsigned> start(count);
  for (unsigned &item : start)
    item = randomBelow(1 << 20);
  std::vector<unsigned> expected = start;
  for (int remaining = jobs; remaining; --remaining) {
    unsigned job = nextJob(expected[0], remaining);
    for (unsigned &item : expected)
      item = work(item, job);
  }

  DeviceArray<unsigned> items(count);
  measure([&] { items.assign(start); }, [&] { schedule<<<1, 1>>>(items.data, count, jobs); });
  EXPECT(items.read() == expected);
  return finish(1);
}
