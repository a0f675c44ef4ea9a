// The PTX of a launch, from the oldest target to the newest. sm_35 has the CUDA 11 entry points.
//@ revisions: sm35 sm70 sm90 sm90_plain sm121
//@[sm35] arch: sm_35
//@[sm35] flags: -DCUDA_FORCE_CDP1_IF_SUPPORTED
//@[sm70] arch: sm_70
//@[sm90,sm90_plain] arch: sm_90
//@[sm90_plain] flags: -fcuda-device-launch-api=plain
//@[sm121] arch: sm_121
//@ flags: --no-cuda-version-check -fno-cuda-optimize-launches
//@ snapshot-ptx: parent
__global__ void child(char, double, int *);
__global__ void parent(int *out, unsigned blocks) { child<<<blocks, 32>>>(1, 2.0, out); }
