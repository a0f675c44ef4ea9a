// The stub before any optimisation, for each pair of entry points.
//@ revisions: v2 plain per_thread
//@ arch: sm_90
//@ flags: -Xclang -disable-llvm-passes
//@[plain] flags: -fcuda-device-launch-api=plain
//@[per_thread] flags: -fgpu-default-stream=per-thread
//@ snapshot-ir: parent|device_stub|cudaLaunchDevice
struct Pair {
  short key;
  double value;
};
__global__ void child(bool, Pair, int *);
__global__ void parent(Pair pair, int *out) { child<<<2, 32>>>(true, pair, out); }
