// Registers, arrays, shared memory, pointers to them and the last error all survive a wait.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ cuda: 12..
//@ run
//@ no-nvcc: it has no wait
#include "check.h"

struct Terms {
  int values[3];
};

__global__ void overwriteShared(int *sum) {
  extern __shared__ int cells[];
  for (int i = threadIdx.x; i < 3000; i += blockDim.x)
    cells[i] = 1;
  __syncthreads();
  atomicAdd(sum, cells[threadIdx.x]);
}

__global__ void parent(int *sums, Terms terms, int pick) {
  __shared__ int fixed[1024];
  extern __shared__ int sized[];
  int thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
  alignas(64) int local[20];
  for (int i = 0; i < 20; ++i)
    local[i] = thread + i;
  fixed[thread] = thread + blockIdx.x;
  sized[thread] = -thread;
  terms.values[pick] += thread;
  double real = thread * 0.5 + pick;
  int *pointers[] = {local + pick, fixed + thread, sized + thread};
  int *chosen = pointers[(thread + pick) % 3], before = *chosen;

  if (thread == 1)
    overwriteShared<<<0, 1>>>(sums);
  if (thread == 0)
    overwriteShared<<<40, 64, 3000 * sizeof(int)>>>(sums + blockIdx.x);
  __syncthreads();
  cudaDeviceSynchronize();

  ++*chosen;
  bool right = sums[blockIdx.x] == 40 * 64 && *pointers[(thread + pick) % 3] == before + 1;
  --*chosen;
  __syncthreads();
  int next = (thread + 1) % threads;
  right &= local[(thread + pick) % 20] == thread + (thread + pick) % 20 && size_t(local) % 64 == 0;
  right &= fixed[next] == next + blockIdx.x && sized[next] == -next;
  right &= terms.values[pick] == 20 + thread && real == thread * 0.5 + 1;
  right &= cudaGetLastError() == (thread == 1 ? cudaErrorInvalidConfiguration : cudaSuccess);
  if (right = __syncthreads_and(right); thread == 0)
    EXPECT(right);
}

int main() {
  for (dim3 block : {dim3(2), dim3(9, 5), dim3(1024)})
    parent<<<20, block, 4096>>>(DeviceArray<int>(20).data, {{10, 20, 30}}, 1);
  return finish(60);
}
