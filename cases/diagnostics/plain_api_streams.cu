// The plain entry points would drop these launches, so they are refused.
//@ cuda: 12..
//@ flags: -fcuda-device-launch-api=plain
//@ diagnostics
__global__ void child() {}

__global__ void parent() {
  child<<<1, 1, 0, cudaStreamTailLaunch>>>();    // expected-error {{refuses the tail-launch}}
  child<<<1, 1, 0, cudaStreamFireAndForget>>>(); // expected-error {{refuses the tail-launch}}
}
