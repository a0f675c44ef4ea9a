// Tail launches run in order, after the parent and everything else that it launched.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ cuda: 12..
//@ run
#include "order.h"

__global__ void withOwnTail(int *log) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 3);
  append<<<1, 1>>>(log, 2);
}

__global__ void parent(int *log) {
  withOwnTail<<<1, 1, 0, cudaStreamTailLaunch>>>(log);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 4);
  append<<<1, 1, 0, cudaStreamFireAndForget>>>(log, 1);
}

int main() {
  DeviceArray<int> log(1);
  parent<<<1, 1>>>(log.data);
  expectLog<<<1, 1>>>(log.data, 1234);
  return finish(1);
}
