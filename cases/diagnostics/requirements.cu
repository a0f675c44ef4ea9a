// A launch that is emitted needs sm_35 and -fgpu-rdc. One that is not emitted needs neither.
//@ revisions: old whole
//@[old] arch: sm_30
//@[old] flags: --no-cuda-version-check -nogpuinc -nogpulib -DNO_HEADERS -Xclang -target-sdk-version=10.2
//@[whole] flags: -fno-gpu-rdc
//@ diagnostics
#ifdef NO_HEADERS
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
extern "C" int __cudaPushCallConfiguration(int, int, unsigned long = 0, void * = nullptr);
#endif

__global__ void child() {}
inline __device__ void unused() { child<<<1, 1>>>(); }

__global__ void parent() {
  child<<<1, 1>>>();
  // old-error@-1 {{requires sm_35 or later, but the target is sm_30}}
  // whole-error@-2 {{requires -fgpu-rdc}}
}
