// A child sees its predecessor's writes even through the read-only cache, and has its own copy of a
// struct argument and its own large stack.
//@ queued
//@ run
// expected-no-diagnostics
#include "check.h"

struct Counter {
  int values[4];
};

__global__ void advance(const int *__restrict__ from, int *__restrict__ to, Counter counter) {
  int history[1500];
  for (int i = 0; i < 1500; ++i)
    history[(i * 7 + threadIdx.x) % 1500] = 1;
  counter.values[threadIdx.x % 4] += history[*from % 1500];
  to[threadIdx.x] = __ldg(from + (threadIdx.x + 1) % 64) + counter.values[threadIdx.x % 4];
}

__global__ void parent(int *even, int *odd) {
  for (int i = 0; i < 50; ++i) {
    advance<<<1, 64>>>(even, odd, {});
    advance<<<1, 64>>>(odd, even, {});
  }
}

int main() {
  DeviceArray<int> even(64), odd(64);
  parent<<<1, 1>>>(even.data, odd.data);
  EXPECT(even.read() == std::vector<int>(64, 100));
  return finish(1);
}
