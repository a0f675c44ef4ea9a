// Mistakes in a configuration are reported in terms of what was written.
//@ flags: -Wconversion -Wzero-as-null-pointer-constant
//@ diagnostics
__global__ void child(int) {}

__global__ void parent(size_t shared) {
  child<<<1, 1>>>(1);
  child<<<1, 1, shared>>>(1);
  child<<<1>>>(1);                   // expected-error {{expected at least 2, have 1}}
  child<<<1, 1, 0, nullptr, 5>>>(1); // expected-error {{expected at most 4, have 5}}
  child<<<1, 1>>>();                 // expected-error {{too few arguments}}
  child(1);                          // expected-error {{not configured}}
}
