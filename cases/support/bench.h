// What the applications share: their size, their random input and their timing.
#pragma once
#include "check.h"
#include <algorithm>
#include <random>
#include <string>

// The stream for a program's independent children.
#ifdef UNORDERED
#define STREAM cudaStreamFireAndForget
#else
#define STREAM 0
#endif

static inline __host__ __device__ int blocksFor(int count, int threads) {
  return (count + threads - 1) / threads;
}

// Whether the program was asked to run its version that is flattened by hand.
static inline bool isFlattened(int argc, char **argv) {
  return std::string(argv[argc - 1]) == "flat";
}

// The program's `index`th argument.
static inline int argument(int argc, char **argv, int index) {
  if (index >= argc) {
    printf("argument %d is missing\n", index);
    exit(2);
  }
  return atoi(argv[index]);
}

// Raises the limit on pending launches to `count`, if that is above the default.
static inline void allowPendingLaunches(size_t count) {
  if (count > 2048)
    must(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, count));
}

// A number below `limit`, from a sequence that is the same in every run.
static inline unsigned randomBelow(unsigned limit) {
  static std::mt19937 engine(1);
  return engine() % limit;
}

// Prints the median GPU time of `run` after one warm-up. `reset` precedes each run, untimed.
template <class Reset, class Run> void measure(Reset reset, Run run) {
  cudaEvent_t start, stop;
  must(cudaEventCreate(&start));
  must(cudaEventCreate(&stop));
  std::vector<float> times;
  float total = 0;
  for (int round = 0; round < 2 || (round < 22 && total < 300); ++round) {
    reset();
    must(cudaEventRecord(start));
    run();
    must(cudaEventRecord(stop));
    must(cudaDeviceSynchronize());
    float ms;
    must(cudaEventElapsedTime(&ms, start, stop));
    if (round) {
      times.push_back(ms);
      total += ms;
    }
  }
  std::sort(times.begin(), times.end());
  printf("time: %.4f ms\n", times[times.size() / 2]);
}
