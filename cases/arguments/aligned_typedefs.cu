// A typedef's alignment does not move a parameter from where the child reads it.
//@ layout
//@ run
//@ no-nvcc: it passes garbage
#include "check.h"

typedef short __attribute__((aligned(8))) Raised;
typedef double __attribute__((aligned(2))) Lowered;
struct Box {
  char value;
};
typedef Box __attribute__((aligned(16))) RaisedBox;

__global__ void child(char a, Raised b, Lowered c, char d, RaisedBox e) {
  EXPECT(a == 1 && b == 2 && c == 3 && d == 4 && e.value == 5);
}
__global__ void parent() { child<<<1, 1>>>(1, 2, 3, 4, Box{5}); }

int main() {
  parent<<<1, 1>>>();
  return finish(1);
}
