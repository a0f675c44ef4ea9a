// NVIDIA's device-side wait compiles and links for the GPUs that have it.
//@ revisions: sm35 sm80
//@[sm35] cuda: ..11
//@[sm35] arch: sm_35
//@[sm80] cuda: 12..
//@[sm80] arch: sm_80
//@[sm80] flags: -DCUDA_FORCE_CDP1_IF_SUPPORTED
//@ flags: -Wno-deprecated-declarations
//@ link
__global__ void child(int *value) { *value = 1; }
__global__ void parent(int *value) {
  child<<<1, 1>>>(value);
  cudaDeviceSynchronize();
  ++*value;
}

int main() { parent<<<1, 1>>>(nullptr); }
