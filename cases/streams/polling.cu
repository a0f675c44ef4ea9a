// A small parent can poll for its child, as programs do in place of the legacy wait.
//@ run
#include "check.h"

__global__ void child(volatile int *flag) { *flag = 1; }
__global__ void parent(volatile int *flag) {
  child<<<1, 1>>>(flag);
  for (long long start = clock64(); !*flag && clock64() - start < 2000000000;) {
  }
  EXPECT(*flag == 1);
}

int main() {
  parent<<<1, 1>>>(DeviceArray<int>(1).data);
  return finish(1);
}
