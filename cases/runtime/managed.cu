// Host and child share __managed__ variables, from static initialisers on.
//@ revisions: optimised debug lto
//@[debug] flags: -O0 -g
//@[lto] flags: -foffload-lto
//@ sources: managed_total.cu
//@ run
//@ no-nvcc: it refuses a managed address in a static initialiser
#include "check.h"

extern __managed__ int total;
__managed__ int step = 3;
static __managed__ int history[4];
int *const stepAddress = &step;

__global__ void child() { history[threadIdx.x] = atomicAdd(&total, step) > 0; }
__global__ void parent() { child<<<1, 4>>>(); }

int main(int argc, char **) {
  EXPECT(total == 100 && *stepAddress == 3);
  int *either[] = {argc > 1 ? &total : &step, &history[1]};
  *either[0] = 5;
  parent<<<1, 1>>>();
  must(cudaDeviceSynchronize());
  EXPECT(total == 120 && *either[1] == 1);
  return finish(2);
}
