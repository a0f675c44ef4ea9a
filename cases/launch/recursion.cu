// A kernel launches itself, as a tree and as a chain 20 deep.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ run
#include "check.h"

__global__ void tree(int depth) {
  if (depth)
    tree<<<1, 2>>>(depth - 1);
  else
    EXPECT(blockDim.x == 2);
}

__global__ void odd(int remaining);
__global__ void even(int remaining) {
  if (remaining)
    odd<<<1, 1>>>(remaining - 1);
  else
    EXPECT(blockDim.x == 1);
}
__global__ void odd(int remaining) { even<<<1, 1>>>(remaining - 1); }

int main() {
  tree<<<1, 1>>>(8);
  even<<<1, 1>>>(20);
  return finish(256 + 1);
}
