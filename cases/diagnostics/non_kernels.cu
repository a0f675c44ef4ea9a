// Only a kernel can be launched.
//@ diagnostics
struct Functor {
  __device__ void operator()() {}
  __device__ void member() {}
};
__device__ void function() {}

template <class F> __device__ void launch(F f) {
  f<<<1, 1>>>(); // expected-error {{kernel call to non-global function 'f'}}
}

__global__ void parent(Functor functor, void (*variadic)(int, ...), int number) {
  auto lambda = [] {};
  function<<<1, 1>>>();       // expected-error {{kernel call to non-global function}}
  functor<<<1, 1>>>();        // expected-error {{kernel call to non-global function}}
  functor.member<<<1, 1>>>(); // expected-error {{kernel call to non-global function}}
  lambda<<<1, 1>>>();         // expected-error {{kernel call to non-global function}}
  __syncthreads<<<1, 1>>>();  // expected-error {{kernel call to non-global function}}
  number<<<1, 1>>>();         // expected-error {{is not a function}}
  variadic<<<1, 1>>>(1, 2.0); // expected-error {{does not support variadic functions}}
  launch(functor);
}
