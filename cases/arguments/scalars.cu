// Every kind of scalar reaches the child, at offsets that need padding.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ layout
//@ run
#include "check.h"
#include <cuda_fp16.h>

enum class Colour : unsigned char { red, blue };
__device__ int global = 5;

__global__ void integers(bool a, long long b, signed char c, short d, unsigned e, __int128 f) {
  EXPECT(a && b == -(1LL << 40) && c == -3 && d == -4 && e == 0xf0000000 && f >> 100 == 1);
}
__global__ void reals(char a, double b, __half c, float d) {
  EXPECT(a == 'a' && b == 0.1 && __half2float(c) == 1.5f && d == -2.25f);
}
__global__ void others(Colour a, int *b, const int &c) {
  EXPECT(a == Colour::blue && b == &global && c == 5);
}
__global__ void converted(double a, char b, int c = 9) { EXPECT(a == 7.0 && b == 65 && c == 9); }
__global__ void none() { EXPECT(threadIdx.x == 0); }

__global__ void parent() {
  integers<<<1, 1>>>(true, -(1LL << 40), -3, -4, 0xf0000000, (__int128)1 << 100);
  reals<<<1, 1>>>('a', 0.1, __float2half(1.5f), -2.25f);
  others<<<1, 1>>>(Colour::blue, &global, global);
  converted<<<1, 1>>>(7, 65);
  none<<<1, 1>>>();
}

int main() {
  parent<<<1, 1>>>();
  return finish(5);
}
