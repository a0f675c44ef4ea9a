__global__ void count(int *counter, dim3 step) { atomicAdd(counter, step.z); }
__device__ void countThroughHelper(int *counter) { count<<<1, 1>>>(counter, {0, 0, 1}); }
