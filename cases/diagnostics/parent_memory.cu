// Pointers to the parent's local or shared memory are warned of, however they get there.
//@ revisions: optimised debug
//@[debug] flags: -O0 -g
//@ diagnostics
struct Span {
  int size;
  int *data;
  __device__ Span(int *data, int size) : size(size), data(data) {}
};
struct Outer {
  char tag;
  Span span;
};
__global__ void pointer(int *) {}
__global__ void reference(int &) {}
template <class T> __global__ void value(T) {}

__device__ void helper(int *data) {
  pointer<<<1, 1>>>(data); // expected-warning {{parent's local memory}}
}

__global__ void parent(int *global, Span parameter, int n) {
  int local[4] = {};
  __shared__ int fixed[4];
  extern __shared__ int dynamic[];

  pointer<<<1, 1>>>(local);                // expected-warning {{parent's local memory}}
  pointer<<<1, 1>>>(&fixed[n]);            // expected-warning {{parent's shared memory}}
  pointer<<<1, 1>>>(n ? dynamic : global); // expected-warning {{parent's shared memory}}
  pointer<<<1, 1>>>(&parameter.size);      // expected-warning {{parent's local memory}}
  reference<<<1, 1>>>(local[1]);           // expected-warning {{parent's local memory}}

  int *variable = local + 1;
  int &alias = fixed[0];
  pointer<<<1, 1>>>(variable); // expected-warning {{parent's local memory}}
  pointer<<<1, 1>>>(&alias);   // expected-warning {{parent's shared memory}}

  Outer outer = {0, Span(fixed, 4)};
  value<<<1, 1>>>(outer);             // expected-warning {{parent's shared memory}}
  value<<<1, 1>>>([&] { return n; }); // expected-warning {{parent's local memory}}
  helper(local);

  variable = global;
  outer.span.data = global;
  pointer<<<1, 1>>>(variable);
  value<<<1, 1>>>(outer);
  value<<<1, 1>>>(parameter);
  value<<<1, 1>>>([=] { return local[n]; });
}
