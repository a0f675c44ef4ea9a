#include "pair.h"

// pong.cu has a kernel of the same name.
static __global__ void mark(int *log) { appendDigit<<<1, 1>>>(log, 1); }

__global__ void ping(int *log, int remaining, Ball ball) {
  mark<<<1, 1>>>(log);
  if (remaining)
    pong<<<1, 1>>>(log, remaining - 1, {ball.spin, ball.speed + pongDigit});
}

int rally() {
  int *log, result = 0;
  cudaMalloc(&log, sizeof(int));
  cudaMemset(log, 0, sizeof(int));
  ping<<<1, 1>>>(log, 3, {1, 0.0});
  pong<<<1, 1>>>(log, 0, {1, 7.0});
  cudaMemcpy(&result, log, sizeof(int), cudaMemcpyDeviceToHost);
  return result;
}
