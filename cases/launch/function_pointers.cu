// A kernel is launched through a pointer chosen at run time, and calls through another.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ run
#include "check.h"

using Function = int (*)(int);
using Kernel = void (*)(Function, int);

__device__ int twice(int x) { return 2 * x; }
__global__ void first(Function f, int index) { EXPECT(index == 0 && f(1) == 2); }
__global__ void second(Function f, int index) { EXPECT(index == 1 && f(2) == 4); }
__device__ Kernel table[] = {first, second};

__global__ void relay(Kernel kernel, int index) { (*kernel)<<<1, 1>>>(twice, index); }
__global__ void parent() {
  table[threadIdx.x]<<<1, 1>>>(twice, threadIdx.x);
  relay<<<1, 1>>>(table[threadIdx.x], threadIdx.x);
}

int main() {
  parent<<<1, 2>>>();
  return finish(4);
}
