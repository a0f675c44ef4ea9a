// A class is constructed as for any call, and its bytes reach the child. So do member pointers.
//@ layout
//@ run
//@ no-nvcc: it refuses these arguments
#include "check.h"

struct Base {
  int base;
  __device__ int twice() const { return 2 * base; }
};
struct Counted : Base {
  int copies = 0;
  __device__ explicit Counted(int base) : Base{base} {}
  __device__ Counted(const Counted &other) : Base(other), copies(other.copies + 1) {}
};

__global__ void child(char, Counted object, int Base::*field, int (Base::*method)() const,
                      decltype(nullptr)) {
  EXPECT(object.copies == 1 && object.*field == 4 && (object.*method)() == 8);
}
__global__ void parent() {
  Counted original(4);
  child<<<1, 1>>>(0, original, &Base::base, &Base::twice, nullptr);
}

int main() {
  parent<<<1, 1>>>();
  return finish(1);
}
