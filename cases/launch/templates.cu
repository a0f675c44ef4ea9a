// Templates and overloads work as children and as parents.
//@ layout
//@ run
#include "check.h"

template <class T> __global__ void sized(T, size_t size) { EXPECT(sizeof(T) == size); }
template <class... T> __global__ void sum(int total, T... terms) { EXPECT((terms + ...) == total); }
template <int Depth> __global__ void countDown() {
  if constexpr (Depth > 0)
    countDown<Depth - 1><<<1, 1>>>();
  else
    EXPECT(gridDim.x == 1);
}
__global__ void overloaded(int value) { EXPECT(value == 1); }
__global__ void overloaded(double value) { EXPECT(value == 1.5); }

template <void (*Kernel)(int), int Threads> __device__ void launch() { Kernel<<<1, Threads>>>(1); }

template <class T> __global__ void parent(T value) {
  sized<<<1, 1>>>(value, sizeof value);
  sized<short><<<1, 1>>>(value, 2);
  sum<<<1, 1>>>(6, char(1), 2.0, 3LL);
  countDown<3><<<1, 1>>>();
  overloaded<<<1, 1>>>(value);
  launch<overloaded, 2>();
}

int main() {
  parent<<<1, 1>>>(1);
  parent<<<1, 1>>>(1.5);
  return finish(14);
}
