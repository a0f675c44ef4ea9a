// A launch works in a device function, a member, a lambda, and on both sides of a host-device one.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ run
#include "check.h"

__global__ void child(int value) { EXPECT(value == 7); }

__device__ __noinline__ void fromFunction() { child<<<1, 1>>>(7); }
__host__ __device__ void fromBothSides() { child<<<1, 1>>>(7); }
struct Scope {
  int value;
  __device__ Scope(int value) : value(value) { child<<<1, 1>>>(value); }
  __device__ ~Scope() { child<<<1, 1>>>(value); }
};

__global__ void parent(int value) {
  fromFunction();
  fromBothSides();
  Scope scope(value);
  [&] { child<<<1, 1>>>(value); }();
  value == 7 ? child<<<1, 1>>>(value) : child<<<1, 1>>>(0);
}

int main() {
  parent<<<1, 1>>>(7);
  fromBothSides();
  return finish(7);
}
