// Relocatable device code is not demanded for launches that only the host makes.
//@ flags: -fno-gpu-rdc
//@ run
//@ no-nvcc: it refuses a launch outside a function body
#include "check.h"

__global__ void child(int value) { EXPECT(value == 1); }

template <class T> struct Launcher {
  int launched = (child<<<1, 1>>>(1), 1);
  __device__ void neverInstantiated() { child<<<1, 1>>>(0); }
};
int byDefault(int launched = (child<<<1, 1>>>(1), 1)) { return launched; }

int main() {
  auto lambda = [] { child<<<1, 1>>>(1); };
  lambda();
  EXPECT(Launcher<int>().launched == byDefault());
  return finish(4);
}
