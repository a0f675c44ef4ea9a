// atomicCAS has no fence, and is for one GPU.
//@ revisions: sm35 sm90
//@[sm35] arch: sm_35
//@[sm90] arch: sm_90
//@ flags: --no-cuda-version-check
//@ snapshot-ptx: swap
__global__ void swap(int *word, unsigned long long *wide) {
  word[1] = atomicCAS(word, 1, 2) + atomicCAS(wide, 3, 4);
}
