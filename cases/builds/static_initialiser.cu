// Kernels are registered before the program's static initialisers run.
//@ run
//@ no-nvcc: it leaves this order open
#include "check.h"

__global__ void child() { EXPECT(blockDim.x == 1); }
__global__ void parent() { child<<<1, 1>>>(); }

static struct Early {
  Early() { parent<<<1, 1>>>(); }
} early;

int main() { return finish(1); }
