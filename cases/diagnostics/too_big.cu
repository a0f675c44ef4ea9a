// A launch with more arguments than any GPU takes is refused.
//@ diagnostics
struct Huge {
  char bytes[32765];
};
__global__ void child(Huge);
__global__ void parent(Huge *huge) {
  child<<<1, 1>>>(*huge); // expected-error {{take 32765 bytes, and the limit is 32764}}
}
