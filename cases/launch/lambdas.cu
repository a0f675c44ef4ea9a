// A closure made on the device or on the host is an argument like any other.
//@ nvcc-flags: --extended-lambda
//@ layout
//@ run
#include "check.h"

template <class F> __global__ void apply(F f, int expected) { EXPECT(f(2) == expected); }
template <class F> __global__ void parent(F fromHost, char small, double large) {
  apply<<<1, 1>>>(fromHost, 12);
  apply<<<1, 1>>>([=](int x) { return int(x * small + large); }, 10);
}

int main() {
  int offset = 10;
  parent<<<1, 1>>>([=] __device__(int x) { return x + offset; }, 3, 4.0);
  return finish(2);
}
