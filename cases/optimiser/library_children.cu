// Children that use CUB, cooperative groups, half floats and assert are queued, as is a choice
// between kernels: this many launches would otherwise be lost.
//@ revisions: plain short_pointers
//@[short_pointers] flags: -fcuda-short-ptr
//@ cuda: 13..
//@ flags: -fcuda-optimize-launches
//@ run
//@ no-nvcc: it drops launches
#include "check.h"
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

__global__ void withCub(int *total, bool isScan, char step) {
  using Reduce = cub::BlockReduce<int, 96>;
  using Scan = cub::BlockScan<int, 96>;
  __shared__ Reduce::TempStorage forReduce;
  __shared__ Scan::TempStorage forScan;
  int value = step;
  if (isScan)
    Scan(forScan).InclusiveSum(value, value);
  int sum = Reduce(forReduce).Sum(value);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

__global__ void withGroups(int *total, __half step) {
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<8>(block);
  int sum = cg::reduce(tile, int(step), cg::plus<int>());
  block.sync();
  assert(sum == 8 * int(step));
  if (tile.thread_rank() == 0)
    atomicAdd(total, sum);
}

template <int term> __global__ void add(int *total) { atomicAdd(total, term); }

__global__ void parent(int *totals) {
  withCub<<<1, 96>>>(totals, threadIdx.x % 2, 1);
  withGroups<<<2, 40>>>(totals + 1, __half(3));
  (threadIdx.x % 2 ? add<1> : add<10>)<<<1, 1>>>(totals + 2);
}

int main() {
  DeviceArray<int> totals(3);
  parent<<<50, 100>>>(totals.data);
  EXPECT(totals.read() == std::vector<int>{2500 * (96 + 96 * 97 / 2), 5000 * 240, 2500 * 11});
  return finish(1);
}
