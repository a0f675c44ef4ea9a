// Too few launches to repay a worker: one that the source shows to be alone, or one that the data picks.
//@ cuda: 12..
//@ run: 1
//@ bench: by the first thread = 0
//@ bench: by a thread that the data picks = 1
#include "bench.h"

constexpr int size = 16384;

__global__ void increment(int *cells) { ++cells[blockIdx.x * blockDim.x + threadIdx.x]; }

__global__ void byFirstThread(int *cells) {
  if (blockIdx.x * blockDim.x + threadIdx.x == 0) {
    increment<<<size / 256, 256>>>(cells);
    increment<<<size / 256, 256, 0, cudaStreamTailLaunch>>>(cells);
  }
}

__global__ void byData(int *cells, const int *marks) {
  if (marks[blockIdx.x * blockDim.x + threadIdx.x]) {
    increment<<<size / 256, 256>>>(cells);
    increment<<<size / 256, 256, 0, cudaStreamTailLaunch>>>(cells);
  }
}

int main(int argc, char **argv) {
  bool picks = argument(argc, argv, 1);
  std::vector<int> marked(size);
  marked[randomBelow(size)] = 1;
  DeviceArray<int> cells(size), marks(marked);
  measure([&] { cells.clear(); },
          [&] {
            if (picks)
              byData<<<size / 256, 256>>>(cells.data, marks.data);
            else
              byFirstThread<<<size / 256, 256>>>(cells.data);
          });
  EXPECT(cells.read() == std::vector<int>(size, 2));
  return finish(1);
}
