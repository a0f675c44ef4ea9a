// A _Complex argument reaches the child.
//@ layout
//@ run
//@ no-nvcc: it has no __real__ in device code
#include "check.h"

__global__ void child(char before, _Complex double z, char after) {
  EXPECT(before == 1 && __real__ z == 2 && __imag__ z == 3 && after == 4);
}
__global__ void parent() { child<<<1, 1>>>(1, __builtin_complex(2.0, 3.0), 4); }

int main() {
  parent<<<1, 1>>>();
  return finish(1);
}
