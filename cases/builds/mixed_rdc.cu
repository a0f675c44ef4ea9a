// Host code in a relocatable object launches a kernel from one that is not.
//@ revisions: by_clang by_nvcc
//@ cuda: 12..
//@[by_clang] step: clang++ -O2 --offload-arch=sm_{sm} -DLIBRARY -c {case} -o library.o
//@[by_nvcc] step: nvcc -w -arch=sm_{sm} -DLIBRARY -c {case} -o library.o
//@ step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc {case} library.o -o main
//@ run
#ifdef LIBRARY
__global__ void triple(int *cell) { *cell *= 3; }
#else
#include "check.h"

__global__ void triple(int *cell);
__global__ void set(int *cell) { *cell = 7; }
__global__ void parent(int *cell) { set<<<1, 1>>>(cell); }

int main() {
  DeviceArray<int> cell(1);
  parent<<<1, 1>>>(cell.data);
  triple<<<1, 1>>>(cell.data);
  EXPECT(cell.read()[0] == 21);
  return finish(1);
}
#endif
