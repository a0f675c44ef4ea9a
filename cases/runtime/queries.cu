// Each query of the device runtime, typed overloads included, answers, and agrees with the host's
// where the two mean the same.
//@ flags: -Wno-deprecated-declarations
//@ run
#include "check.h"

struct Answers {
  int device, devices, processors, blocks, blocksWithFlags, version;
  size_t stack, shared;
  cudaFuncCache cache;
  cudaSharedMemConfig banks;
  char name, description;
};

__global__ void subject(int *out) {
  __shared__ int cells[100];
  cells[threadIdx.x] = *out;
  __syncthreads();
  *out = cells[0];
}

__host__ __device__ Answers ask() {
  Answers a = {};
  cudaFuncAttributes attributes = {};
  cudaGetDevice(&a.device);
  cudaGetDeviceCount(&a.devices);
  cudaDeviceGetAttribute(&a.processors, cudaDevAttrMultiProcessorCount, a.device);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&a.blocks, subject, 512, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&a.blocksWithFlags, subject, 512, 0, 0);
  cudaRuntimeGetVersion(&a.version);
  cudaDeviceGetLimit(&a.stack, cudaLimitStackSize);
  cudaDeviceGetCacheConfig(&a.cache);
  cudaDeviceGetSharedMemConfig(&a.banks);
  cudaFuncGetAttributes(&attributes, subject);
  a.shared = attributes.sharedSizeBytes;
  a.name = cudaGetErrorName(cudaErrorInvalidValue)[0];
  a.description = cudaGetErrorString(cudaErrorInvalidValue)[0];
  EXPECT(cudaGetLastError() == cudaSuccess);
  return a;
}

__global__ void compare(Answers host) {
  Answers a = ask();
  EXPECT(a.device == host.device && a.devices == host.devices && a.processors == host.processors);
  EXPECT(a.blocks == host.blocks && a.blocksWithFlags == host.blocks && a.shared == host.shared);
  EXPECT(a.version > 0 && a.stack > 0 && a.cache == host.cache && a.banks == host.banks);
  EXPECT(a.name == host.name && a.description == host.description);
}

int main() {
  compare<<<1, 1>>>(ask());
  return finish(6);
}
