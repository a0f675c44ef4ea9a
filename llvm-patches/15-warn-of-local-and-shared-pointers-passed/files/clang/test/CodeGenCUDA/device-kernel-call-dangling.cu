// DEFINE: %{cc1} = %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -fgpu-rdc -emit-llvm-only %s
// RUN: %{cc1} -verify
// RUN: %{cc1} -verify -O2 -debug-info-kind=limited
// RUN: %{cc1} -Werror -Wno-dangling

#include "Inputs/cuda.h"

struct View { int n; int *data; };
__global__ void pointer(int *);
__global__ void view(View);
struct Table { int *data; int cells[4]; };
__global__ void table(Table);

__global__ void parent(int *global) {
  int local;
  __shared__ int shared[4];
  pointer<<<1, 1>>>(&local);          // expected-warning {{parent's local memory}}
  view<<<1, 1>>>(View{1, shared + 1}); // expected-warning {{parent's shared memory}}

  int *p = &local;
  p = global;
  pointer<<<1, 1>>>(p);

  // The index keeps this in memory.
  Table t{&local};
  t.cells[*global] = 1;
  table<<<1, 1>>>(t); // expected-warning {{parent's local memory}}
  t.data = global;
  table<<<1, 1>>>(t);
  if (global[1]) {
    t.data = shared;
    table<<<1, 1>>>(t); // expected-warning {{parent's shared memory}}
  }
  t = *(Table *)global;
  table<<<1, 1>>>(t);

  t.data = &local;
  Table copy = t;
  copy.cells[*global] = 2;
  table<<<1, 1>>>(copy); // expected-warning {{parent's local memory}}
  copy.data = global;
  table<<<1, 1>>>(copy);
}
