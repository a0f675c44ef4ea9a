// Kernels that reveal the order in which they ran.
#pragma once
#include "check.h"

static inline __device__ void pause(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}

// Appends a decimal digit to the log. A smaller digit takes longer, so that launches which should
// run in ascending order come out wrong if they overlap.
[[maybe_unused]] static __global__ void append(int *log, int digit) {
  pause(400000 / digit);
  *log = *log * 10 + digit;
}

[[maybe_unused]] static __global__ void expectLog(const int *log, int digits) {
  EXPECT(*log == digits);
}
