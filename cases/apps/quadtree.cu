// Sorts points into a quadtree. A block counts its node's quadrants in shared memory, moves the
// points, and launches a grid of four blocks for them.
//@ run: 3000
//@ bench: 8,192 points = 8192
//@ bench: 262,144 points = 262144
#include "bench.h"

constexpr int leafPoints = 16, bits = 12, threads = 128;

struct Quadrants {
  int start[5];
};

__host__ __device__ int quadrant(int2 point, int bit) {
  return (point.y >> bit & 1) * 2 + (point.x >> bit & 1);
}

// Each level moves the points to the other buffer. Leaves copy theirs to `sorted`.
__global__ void split(int2 *from, int2 *to, int2 *sorted, Quadrants node, int bit, int *leaves) {
  __shared__ int counts[4], next[4];
  int begin = node.start[blockIdx.x], end = node.start[blockIdx.x + 1];
  if (end - begin <= leafPoints || bit < 0) {
    for (int i = begin + threadIdx.x; i < end; i += blockDim.x)
      sorted[i] = from[i];
    if (threadIdx.x == 0)
      atomicAdd(leaves, 1);
    return;
  }

  if (threadIdx.x < 4)
    counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = begin + threadIdx.x; i < end; i += blockDim.x)
    atomicAdd(&counts[quadrant(from[i], bit)], 1);
  __syncthreads();
  Quadrants children = {{begin}};
  for (int q = 0; q < 4; ++q)
    children.start[q + 1] = children.start[q] + counts[q];
  if (threadIdx.x == 0)
    for (int q = 0; q < 4; ++q)
      next[q] = children.start[q];
  __syncthreads();
  for (int i = begin + threadIdx.x; i < end; i += blockDim.x)
    to[atomicAdd(&next[quadrant(from[i], bit)], 1)] = from[i];
  __syncthreads();
  if (threadIdx.x == 0)
    split<<<4, threads>>>(to, from, sorted, children, bit - 1, leaves);
}

// Returns the leaves below these points, or a negative number if they are not in tree order.
long countLeaves(const int2 *begin, const int2 *end, int bit) {
  if (end - begin <= leafPoints || bit < 0)
    return 1;
  long leaves = 0;
  for (int q = 0; q < 4; ++q) {
    auto stop = std::find_if(begin, end, [&](int2 point) { return quadrant(point, bit) != q; });
    leaves += countLeaves(begin, stop, bit - 1);
    begin = stop;
  }
  return begin == end ? leaves : -(1L << 32);
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1);
  allowPendingLaunches(count / leafPoints);
  std::vector<int2> input(count);
  for (int2 &point : input)
    point = {int(randomBelow(1 << bits)), int(randomBelow(1 << bits))};

  DeviceArray<int2> even(count), odd(count), sorted(count);
  DeviceArray<int> leaves(1);
  measure(
      [&] {
        even.assign(input);
        leaves.clear();
      },
      [&] {
        split<<<1, threads>>>(even.data, odd.data, sorted.data, {{0, count}}, bits - 1,
                              leaves.data);
      });

  std::vector<int2> result = sorted.read();
  EXPECT(countLeaves(result.data(), result.data() + count, bits - 1) == leaves.read()[0]);
  auto keys = [](const std::vector<int2> &points) {
    std::vector<int> all;
    for (int2 point : points)
      all.push_back(point.y << bits | point.x);
    std::sort(all.begin(), all.end());
    return all;
  };
  EXPECT(keys(result) == keys(input));
  return finish(2);
}
