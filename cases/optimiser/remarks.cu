// Each launch gets a remark that says how it runs, or why it was left alone.
//@ cuda: 12..
//@ flags: -fcuda-optimize-launches -Rpass=launch -Rpass-missed=launch
//@ diagnostics
__global__ void leaf(int *out) { *out = threadIdx.x; }
__global__ void withBarrier(int *out) {
  __syncthreads();
  *out = 1;
}
__global__ void elsewhere();
__device__ void unknown();

__global__ void queues(int *out) {
  leaf<<<1, 1>>>(out); // expected-remark {{queued: a worker runs 'leaf(int*)' a warp at a time}}
  withBarrier<<<1, 1>>>(out); // expected-remark {{a block at a time}}
}

__global__ void external() {
  elsewhere<<<1, 1>>>(); // expected-remark {{launches a kernel that is defined elsewhere}}
}

__global__ void calls(int *out) {
  unknown();
  leaf<<<1, 1>>>(out); // expected-remark {{uses unknown(), which is defined elsewhere}}
}

__global__ void copies(int *out) {
  leaf<<<1, 1>>>(out); // expected-remark {{uses cudaMemcpyAsync}}
  cudaMemcpyAsync(out + 1, out, sizeof(int), cudaMemcpyDeviceToDevice);
}

__global__ void sharesStream(cudaStream_t *stream, int *out) {
  cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
  leaf<<<1, 1, 0, *stream>>>(out); // expected-remark {{lets a stream leave its block}}
}

__global__ __attribute__((annotate("real_launches"))) void optsOut(int *out) {
  leaf<<<1, 1>>>(out); // expected-remark {{'optsOut(int*)' has opted out}}
}

__global__ void readsGridId(unsigned long *id) { asm("mov.u64 %0, %%gridid;" : "=l"(*id)); }
__global__ void aboveAssembly(unsigned long *id) {
  readsGridId<<<1, 1>>>(id); // expected-remark {{uses inline assembly that depends on its grid}}
}

__device__ void library(int *out) {
  leaf<<<1, 1>>>(out); // expected-remark {{'library(int*)' is not inlined in any kernel here}}
}
