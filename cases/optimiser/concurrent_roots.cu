// One kernel runs from many host streams, from graphs, from a real parent and on every device, all at
// once. Each grid's tail waits for that grid's children.
//@ cuda: 12..
//@ queued
//@ run
#include "order.h"

constexpr int blocks = 2, threads = 4, children = blocks * threads;

__global__ void idle() {}
__global__ void count(int *counter) { atomicAdd(counter, 1); }
__global__ void conclude(int *counter) { counter[1] += counter[0] == children, counter[0] = 0; }

// The pause makes the grids overlap.
__global__ void root(int *counter) {
  if (threadIdx.x + blockIdx.x == 0)
    conclude<<<1, 1, 0, cudaStreamTailLaunch>>>(counter);
  pause(100000 * blockIdx.x);
  count<<<1, 1>>>(counter);
}

__global__ __attribute__((annotate("real_launches"))) void realParent(int *counters) {
  // expected-remark@+1 {{opted out}}
  root<<<blocks, threads, 0, cudaStreamPerThread>>>(counters + 2 * threadIdx.x);
}

void checkDevice() {
  constexpr int roots = 100, rounds = 3;
  DeviceArray<int> counters(2 * roots);
  auto concluded = [&] {
    must(cudaDeviceSynchronize());
    std::vector<int> values = counters.read();
    counters.clear();
    must(cudaDeviceSynchronize());
    int total = 0;
    for (int value : values)
      total += value;
    return total;
  };
  std::vector<cudaStream_t> streams(roots);
  std::vector<cudaGraphExec_t> graphs(roots);
  for (int i = 0; i < roots; ++i) {
    cudaGraph_t graph;
    must(cudaStreamCreate(&streams[i]));
    must(cudaStreamBeginCapture(streams[i], cudaStreamCaptureModeGlobal));
    root<<<blocks, threads, 0, streams[i]>>>(counters.data + 2 * i);
    // A graph does not wait for the children of its last node.
    idle<<<1, 1, 0, streams[i]>>>();
    must(cudaStreamEndCapture(streams[i], &graph));
    must(cudaGraphInstantiate(&graphs[i], graph));
  }

  for (int round = 0; round < rounds; ++round)
    for (int i = 0; i < roots; ++i)
      root<<<blocks, threads, 0, streams[i]>>>(counters.data + 2 * i);
  bool right = concluded() == roots * rounds;
  for (int round = 0; round < rounds; ++round)
    for (int i = 0; i < roots; ++i)
      must(cudaGraphLaunch(graphs[i], streams[i]));
  right &= concluded() == roots * rounds;
  realParent<<<1, roots>>>(counters.data);
  right &= concluded() == roots;
  EXPECT(right);
}

int main() {
  int devices;
  must(cudaGetDeviceCount(&devices));
  for (int device = 0; device < devices; ++device) {
    must(cudaSetDevice(device));
    checkDevice();
  }
  return finish(devices);
}
