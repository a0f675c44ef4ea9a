// A child of block 0 starts after the grid's other blocks are done, as programs tend to assume.
// Their atomic updates of one address each get a different result.
//@ cuda: 12..
//@ flags: -fcuda-optimize-launches
//@ run
//@ no-nvcc: there, this is a race
#include "order.h"

constexpr int blocks = 50, threads = 70;

__global__ void stage(int *tickets, int *sum, int done, int remaining) {
  if (blockIdx.x)
    pause(20000);
  if (threadIdx.x % 3) {
    int ticket = atomicAdd(tickets, 1) - done;
    atomicAdd(sum, ticket < 0 || ticket >= blocks * 46 ? -1 : ticket);
  }
  if (blockIdx.x + threadIdx.x == 0 && remaining)
    stage<<<blocks, threads>>>(tickets, sum, done + blocks * 46, remaining - 1);
}

int main() {
  DeviceArray<int> tickets(1), sum(1);
  stage<<<blocks, threads>>>(tickets.data, sum.data, 0, 9);
  int each = blocks * 46;
  EXPECT(sum.read()[0] == 10 * each * (each - 1) / 2);
  return finish(1);
}
