// Functions that share a name with the runtime's do not take over a launch.
//@ run
//@ no-nvcc: it crashes
#include "check.h"

__device__ int cudaLaunchDevice(int value) { return value; }
__device__ void cudaLaunchDeviceV2() {}
__device__ float cudaGetParameterBufferV2(float value) { return value; }

__global__ void child(int value) { EXPECT(value == 3); }
__global__ void parent() { child<<<1, 1>>>(cudaLaunchDevice(3)); }

int main() {
  parent<<<1, 1>>>();
  return finish(1);
}
