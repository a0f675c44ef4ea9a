// A sparse matrix times a vector, with one child grid for each row.
//@ revisions: default unordered
//@[unordered] cuda: 12..
//@[unordered] define: UNORDERED
//@ run: 1000
//@ bench: 1,024 rows = 1024
//@ bench: 262,144 rows = 262144
//@[unordered] bench: 262,144 rows, flattened = 262144 flat
#include "graph.h"

__host__ __device__ int term(const int *column, const int *x, int entry) {
  return (entry % 7 + 1) * x[column[entry]];
}

__global__ void multiplyRow(const int *column, const int *x, int *sum, int first, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    atomicAdd(sum, term(column, x, first + i));
}

__global__ void multiply(Graph matrix, const int *x, int *y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= matrix.size)
    return;
  int first = matrix.first[row], count = matrix.first[row + 1] - first;
  multiplyRow<<<blocksFor(count, 64), 64, 0, STREAM>>>(matrix.target, x, y + row, first, count);
}

__global__ void multiplyFlat(Graph matrix, const int *x, int *y) {
  int entry = blockIdx.x * blockDim.x + threadIdx.x;
  if (entry < matrix.edges)
    atomicAdd(&y[matrix.source[entry]], term(matrix.target, x, entry));
}

int main(int argc, char **argv) {
  int size = argument(argc, argv, 1);
  allowPendingLaunches(size);
  HostGraph host(size);
  std::vector<int> input(size), expected(size);
  for (int &value : input)
    value = randomBelow(100);
  for (size_t entry = 0; entry < host.target.size(); ++entry)
    expected[host.source[entry]] += term(host.target.data(), input.data(), entry);

  Graph matrix = host.upload();
  DeviceArray<int> x(input), y(size);
  bool flat = isFlattened(argc, argv);
  measure([&] { y.clear(); },
          [&] {
            if (flat)
              multiplyFlat<<<blocksFor(matrix.edges, 256), 256>>>(matrix, x.data, y.data);
            else
              multiply<<<blocksFor(size, 256), 256>>>(matrix, x.data, y.data);
          });
  EXPECT(y.read() == expected);
  return finish(1);
}
