// On request, launches use the documented cudaGetParameterBuffer and cudaLaunchDevice.
//@ flags: -fcuda-device-launch-api=plain
//@ layout
//@ run
#include "order.h"

__global__ void mixed(char a, double b, int3 c) { EXPECT(a == 1 && b == 2 && c.z == 5); }

__global__ void parent(int *log) {
  append<<<1, 1>>>(log, 1);
  append<<<1, 1>>>(log, 2);
  expectLog<<<1, 1>>>(log, 12);
  mixed<<<2, 1, 0, cudaStreamPerThread>>>(1, 2, {3, 4, 5});
}

int main() {
  parent<<<1, 1>>>(DeviceArray<int>(1).data);
  return finish(3);
}
