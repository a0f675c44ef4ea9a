// Structs, unions and vectors reach the child.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ layout
//@ run
#include "check.h"

struct Empty {};
struct Nested {
  char tag;
  struct {
    double weight;
    short ids[3];
  } inner;
};
struct __attribute__((packed)) Packed {
  char c;
  long long wide;
};
struct Bits {
  unsigned low : 3, high : 20;
};
union Either {
  float real;
  char text[7];
};

__global__ void records(Empty, Nested a, Packed b, Bits c, Either d) {
  EXPECT(a.tag == 1 && a.inner.weight == 2.5 && a.inner.ids[2] == 5 && b.c == 6 && b.wide == -7);
  EXPECT(c.low == 5 && c.high == 99999 && d.real == 8.5f);
}
__global__ void vectors(char3 a, float4 b, int3 c, double2 d, dim3 e) {
  EXPECT(a.z == 3 && b.w == 7 && c.y == 9 && d.y == 12 && e.z == 1);
}

__global__ void parent() {
  records<<<1, 1>>>({}, {1, {2.5, {3, 4, 5}}}, {6, -7}, {5, 99999}, {8.5f});
  vectors<<<1, 1>>>({1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10}, {11, 12}, 13);
}

int main() {
  parent<<<1, 1>>>();
  return finish(3);
}
