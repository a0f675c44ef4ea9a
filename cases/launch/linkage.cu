// A child may have any linkage, and may be declared before it is defined.
//@ layout
//@ run
#include "check.h"

struct Triple {
  char bytes[3];
};
#define CHILD(name)                                                                                \
  __global__ void name(char a, Triple b) { EXPECT(a == 1 && b.bytes[2] == 4); }

static CHILD(internal);
extern "C" CHILD(unmangled);
namespace {
CHILD(anonymous);
}
namespace outer {
CHILD(nested);
}
__global__ void later(char, Triple);

__global__ void parent(Triple value) {
  internal<<<1, 1>>>(1, value);
  unmangled<<<1, 1>>>(1, value);
  anonymous<<<1, 1>>>(1, value);
  outer::nested<<<1, 1>>>(1, value);
  later<<<1, 1>>>(1, value);
}
CHILD(later);

int main() {
  parent<<<1, 1>>>({{2, 3, 4}});
  return finish(5);
}
