#include <cstdio>

__global__ void child() { printf("Hello "); }
__global__ void tail() { printf("World!\n"); }
__global__ void parent() {
  child<<<1, 1>>>();
  tail<<<1, 1, 0, cudaStreamTailLaunch>>>();
}

int main() {
  parent<<<1, 1>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}
