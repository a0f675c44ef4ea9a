#include "pair.h"

__device__ int pongDigit = 2;

static __global__ void mark(int *log) { appendDigit<<<1, 1>>>(log, 9); }

extern "C" __global__ void pong(int *log, int remaining, Ball ball) {
  if (ball.speed > 5)
    mark<<<1, 1>>>(log);
  else
    appendDigit<int><<<1, 1>>>(log, ball.spin * ball.speed);
  if (remaining)
    ping<<<1, 1>>>(log, remaining - 1, ball);
}
