// Two files that launch each other's kernels: ping.cu and pong.cu.
#pragma once

struct Ball {
  char spin;
  double speed;
};

// Each appends a digit to the log and launches the other, until `remaining` is 0.
__global__ void ping(int *log, int remaining, Ball ball);
extern "C" __global__ void pong(int *log, int remaining, Ball ball);

// Both files instantiate this.
template <class T> __global__ void appendDigit(T *log, T digit) { *log = *log * 10 + digit; }

extern __device__ int pongDigit;

// Plays a rally from the host, and returns the log.
int rally();
