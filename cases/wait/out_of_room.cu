// When suspended blocks fill the pool, the host gets an error.
//@ cuda: 12..
//@ run
//@ no-nvcc: it has no wait
#include <cstdio>

__global__ void descend(int *out, int depth) {
  int values[200];
  for (int i = 0; i < 200; ++i)
    values[(i + depth) % 200] = i;
  if (threadIdx.x == 0 && depth) {
    descend<<<1, 1024>>>(out, depth - 1);
    cudaDeviceSynchronize();
  }
  out[threadIdx.x] = values[out[threadIdx.x] % 200];
}

int main() {
  int *out;
  cudaMalloc(&out, 1024 * sizeof(int));
  cudaMemset(out, 0, 1024 * sizeof(int));
  descend<<<1, 1024>>>(out, 24);
  cudaError_t shallow = cudaDeviceSynchronize();
  descend<<<1, 1024>>>(out, 1000);
  cudaError_t deep = cudaDeviceSynchronize();
  puts(shallow == cudaSuccess && deep == cudaErrorLaunchFailure ? "ok" : cudaGetErrorName(deep));
}
