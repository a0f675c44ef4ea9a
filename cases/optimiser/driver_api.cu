// Queued launches need nothing of the host, so they work in a module that the driver API loads.
//@ cuda: 12..
//@ flags: -fcuda-optimize-launches -g
//@ run
//@ no-nvcc: it drops launches
#include "check.h"
#include "own_file.h"
#include <cuda.h>
#include <dlfcn.h>

__global__ void count(int *counter) { atomicAdd(counter, 1); }
extern "C" __global__ void parent(int *counter) { count<<<1, 1>>>(counter); }

#define DRIVER(name) ((decltype(&name))dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))

// The program's linked device code is the first fatbinary in its own file.
std::string readOwnImage() {
  std::string bytes = readOwnFile();
  for (size_t at = 0; at < bytes.size(); at += 8)
    if (bytes.compare(at, 8, "\x50\xed\x55\xba\x01\x00\x10\x00", 8) == 0 && bytes[at + 16] == 2)
      return bytes.substr(at);
  return "";
}

int main() {
  DeviceArray<int> counter(1);
  CUmodule module;
  CUfunction function;
  void *arguments[] = {&counter.data};
  EXPECT(DRIVER(cuModuleLoadData)(&module, readOwnImage().data()) == CUDA_SUCCESS);
  EXPECT(DRIVER(cuModuleGetFunction)(&function, module, "parent") == CUDA_SUCCESS);
  EXPECT(DRIVER(cuLaunchKernel)(function, 100, 1, 1, 100, 1, 1, 0, 0, arguments, 0) ==
         CUDA_SUCCESS);
  EXPECT(counter.read()[0] == 10000);
  return finish(4);
}
