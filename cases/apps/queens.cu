// Counts the solutions of the N-queens problem. Each thread tries a column, and launches a grid for
// the next row if its queen is safe.
//@ revisions: default unordered
//@[unordered] cuda: 12..
//@[unordered] define: UNORDERED
//@ run: 7
//@ bench: 8 queens = 8
//@ bench: 10 queens = 10
#include "bench.h"

// The columns of the next row that are attacked along each direction.
struct Board {
  unsigned straight, left, right;

  __host__ __device__ bool isSafe(unsigned queen) const {
    return !((straight | left | right) & queen);
  }
  __host__ __device__ Board with(unsigned queen) const {
    return {straight | queen, (left | queen) << 1, (right | queen) >> 1};
  }
};

__global__ void place(Board board, int rowsLeft, int *solutions) {
  unsigned queen = 1u << threadIdx.x;
  if (!board.isSafe(queen))
    return;
  if (rowsLeft == 1)
    atomicAdd(solutions, 1);
  else
    place<<<1, blockDim.x, 0, STREAM>>>(board.with(queen), rowsLeft - 1, solutions);
}

int solve(Board board, int size, int rowsLeft, int &grids) {
  if (!rowsLeft)
    return 1;
  ++grids;
  int solutions = 0;
  for (unsigned queen = 1; queen < 1u << size; queen *= 2)
    if (board.isSafe(queen))
      solutions += solve(board.with(queen), size, rowsLeft - 1, grids);
  return solutions;
}

int main(int argc, char **argv) {
  int size = argument(argc, argv, 1), grids = 0;
  int expected = solve({}, size, size, grids);
#ifdef UNORDERED
  allowPendingLaunches(grids);
#endif
  DeviceArray<int> solutions(1);
  measure([&] { solutions.clear(); }, [&] { place<<<1, size>>>({}, size, solutions.data); });
  EXPECT(solutions.read()[0] == expected);
  return finish(1);
}
