// Thrust's algorithms run inside a kernel, under the device and the sequential policy.
//@ cuda: 12..
//@ run
#include "check.h"
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

__global__ void child(int *values, int count) {
  thrust::sort(thrust::seq, values, values + count, thrust::greater<int>());
  EXPECT(values[0] == count - 1 && values[count - 1] == 0);
}

__global__ void parent(int *values, int count) {
  thrust::sequence(thrust::device, values, values + count);
  EXPECT(thrust::reduce(thrust::device, values, values + count) == count * (count - 1) / 2);
  child<<<1, 1>>>(values, count);
}

int main() {
  parent<<<1, 1>>>(DeviceArray<int>(500).data, 500);
  return finish(2);
}
