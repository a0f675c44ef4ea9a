// A wait that cannot be lowered is an error at the call.
//@ cuda: 12..
//@ diagnostics
__global__ void child(int *) {}

__device__ void viaPointer(int *value) {
  cudaDeviceSynchronize(); // expected-error {{'viaPointer(int*)' may be called through a pointer}}
  ++*value;
}
__device__ void (*pointer)(int *) = viaPointer;

__device__ void recurse(int *value, int depth) {
  if (depth)
    recurse(value + 1, depth - 1);
  child<<<1, 1>>>(value);
  cudaDeviceSynchronize(); // expected-error {{uses recurse(int*, int), which is recursive}}
  ++*value;
}
__global__ void recursive(int *value, int depth) { recurse(value, depth); }

__global__ void spins(volatile int *flag) {
  child<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize(); // expected-error {{may poll memory}}
  while (!*flag) {
  }
}
