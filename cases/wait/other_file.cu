// A wait in another file's function works under LTO, and is a link error otherwise.
//@ revisions: lto separate
//@ cuda: 12..
//@[lto] step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc -foffload-lto {case} {parts}/other.cu -o main
//@[lto] run
//@[separate] step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc {case} {parts}/other.cu -o main
//@[separate] fails: needs_its_kernel_in_the_same_file_or_foffload_lto
#include "check.h"

__device__ int incrementAndRead(int *value);
__global__ void parent(int *value) { EXPECT(incrementAndRead(value) == 1); }

int main() {
  parent<<<1, 1>>>(DeviceArray<int>(1).data);
  return finish(1);
}
