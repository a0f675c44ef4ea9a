__global__ void increment(int *values) { ++values[blockIdx.x * blockDim.x + threadIdx.x]; }

__device__ int incrementAndRead(int *value) {
  increment<<<1, 1>>>(value);
  cudaDeviceSynchronize();
  return *value;
}
