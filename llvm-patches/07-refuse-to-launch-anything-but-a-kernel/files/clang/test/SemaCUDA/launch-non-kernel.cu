// RUN: %clang_cc1 -fsyntax-only -verify %s
// RUN: %clang_cc1 -fsyntax-only -fcuda-is-device -verify %s

#include "Inputs/cuda.h"

struct Functor {
  __host__ __device__ void operator()() {}
  __host__ __device__ void member() {}
};

template <class F> __device__ void launch(F f) {
  f<<<1, 1>>>(); // expected-error {{kernel call to non-global function 'f'}}
}

__global__ void parent(Functor f, void (*variadic)(int, ...)) {
  f<<<1, 1>>>();        // expected-error {{non-global function 'f'}}
  f.member<<<1, 1>>>(); // expected-error {{non-global function 'f.member'}}
  launch(f);            // expected-note {{in instantiation of}}
  variadic<<<1, 1>>>(1, 2.0); // expected-error {{does not support variadic}}
}
