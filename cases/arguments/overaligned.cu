// Above 16 bytes, ptxas places a parameter differently for each generation of GPU, and for long
// lists. The `jit` revision is compiled for one generation and runs on a later one.
//@ revisions: native sm75 sm100 jit
//@[sm75] arch: sm_75
//@[sm100] arch: sm_100
//@[jit] arch: sm_80
//@[jit] flags: --cuda-include-ptx=sm_80
//@ cuda: 12..
//@ layout
//@[native,jit] run
//@ no-nvcc: it passes garbage
#include "check.h"

template <int Alignment> struct alignas(Alignment) Aligned {
  int value;
};
template <int Size> struct Padding {
  char bytes[Size];
};

template <int A, int N> __global__ void child(char a, Aligned<A> b, Padding<N> c) {
  EXPECT(a == 1 && b.value == A && c.bytes[0] == 2);
}
__global__ void parent() {
  child<32, 1><<<1, 1>>>(1, {32}, {{2}});
  child<64, 1><<<1, 1>>>(1, {64}, {{2}});
  child<128, 1><<<1, 1>>>(1, {128}, {{2}});
  child<128, 4096><<<1, 1>>>(1, {128}, {{2}});
  child<128, 4097><<<1, 1>>>(1, {128}, {{2}});
}

int main() {
  parent<<<1, 1>>>();
  return finish(5);
}
