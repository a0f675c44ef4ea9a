// Parameters beyond the GPU's limit are refused.
//@ step: clang++ --offload-arch=sm_{sm} -fgpu-rdc -c {case}
//@ fails: too much parameter space
struct Huge {
  char bytes[33000];
};
__global__ void child(Huge) {}
__global__ void parent(Huge *huge) { child<<<1, 1>>>(*huge); }
