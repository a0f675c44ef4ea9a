// __CUDACC_RDC__ is defined on both sides under -fgpu-rdc, and only then.
//@ revisions: on off
//@[off] flags: -fno-gpu-rdc -DOFF
//@ link
#if defined(__CUDACC_RDC__) == defined(OFF)
#error __CUDACC_RDC__ does not match the options
#endif

int main() {}
