// Loops that may wait for another grid keep their launches real. Lock-free loops do not.
//@ revisions: optimised unoptimised
//@[unoptimised] flags: -O0
//@ cuda: 12..
//@ flags: -fcuda-optimize-launches -Rpass=launch -Rpass-missed=launch
//@ diagnostics
#include <cuda/atomic>

__global__ void child(int *) {}
#define KERNEL(name) __global__ void name(int *flag, int n)

KERNEL(byVolatile) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  for (int i = 0; i < n && !*(volatile int *)flag; ++i) {
  }
}
KERNEL(byAtomic) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  while (atomicAdd(flag, 0) < n) {
  }
}
KERNEL(byLock) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  while (atomicCAS(flag, 1, 0) != 1) {
  }
}
KERNEL(byFence) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  while (!*flag)
    __threadfence();
}
KERNEL(byLibrary) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  while (!cuda::atomic_ref<int, cuda::thread_scope_device>(*flag).load()) {
  }
}
KERNEL(beforeTheExit) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  for (;;)
    if (*(volatile int *)flag && atomicAdd(flag + 1, 1) >= n)
      break;
}
KERNEL(beforeAnotherTest) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  while (!*(volatile int *)flag || flag[n] == 0) {
  }
}
KERNEL(forEachInTurn) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  for (int i = 0; i < n;)
    if (atomicCAS(flag + i, 1, 2) == 1)
      ++i;
}
KERNEL(alongAList) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  for (int i = 0; flag[n + i] >= 0;)
    if (atomicCAS(flag + i, 1, 2) == 1)
      i = flag[n + i];
}
KERNEL(upToASentinel) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  for (int i = 0; flag[n + i] >= 0;)
    if (atomicCAS(flag + flag[n + i], 1, 2) == 1)
      ++i;
}
KERNEL(movesOnBeforeTrying) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  bool taken = false;
  for (int i = 0; i >= 0; taken = atomicCAS(flag + i, 1, 2) == 1)
    if (taken)
      i = flag[n + i];
}
KERNEL(untilTheLast) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  for (int i = 0, found = 0; found != 3; i += found == 1)
    found = atomicCAS(flag + i, 1, 2);
}
__device__ __noinline__ void relay(volatile int *flag, int *copy) { *copy = *flag; }
KERNEL(throughACall) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  do
    relay(flag, flag + n);
  while (!flag[n]);
}
KERNEL(throughGlobalMemory) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  do {
    __syncthreads();
    if (threadIdx.x == 0)
      flag[n] = *(volatile int *)flag;
    __syncthreads();
  } while (!flag[n]);
}
KERNEL(throughSharedMemory) {
  __shared__ bool seen;
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  do {
    __syncthreads();
    if (threadIdx.x == 0)
      seen = *(volatile int *)flag;
    __syncthreads();
  } while (!seen);
}

__global__ void middle(int *flag) {
  child<<<1, 1>>>(flag); // expected-remark {{may poll memory for it}}
}
KERNEL(forGrandchild) {
  middle<<<1, 1>>>(flag); // expected-remark {{may poll memory}}
  while (!*(volatile int *)flag) {
  }
}

KERNEL(retries) {
  for (int seen = *flag, found; (found = atomicCAS(flag, seen, seen * n)) != seen;)
    seen = found;
  child<<<1, 1>>>(flag); // expected-remark {{queued}}
}
KERNEL(probes) {
  for (int slot = 0; atomicCAS(flag + slot, 0, n) != 0;)
    ++slot;
  child<<<1, 1>>>(flag); // expected-remark {{queued}}
}
KERNEL(probesUntilDone) {
  bool done = false;
  for (int slot = 0; !done;)
    if (int found = atomicCAS(flag + slot, 0, n); found == 0 || found == n)
      done = true;
    else
      slot = (slot + 1) % 1024;
  child<<<1, 1>>>(flag); // expected-remark {{queued}}
}
KERNEL(joinsSets) {
  for (int a = threadIdx.x, b = n; a != b;) {
    int &larger = a < b ? b : a, found = atomicCAS(flag + larger, larger, min(a, b));
    if (found == larger)
      break;
    larger = found;
  }
  child<<<1, 1>>>(flag); // expected-remark {{queued}}
}
KERNEL(findsTheLargest) {
  for (int i = 3; i < *flag; ++i)
    if (atomicMax(flag + 1, flag[i]) < flag[i])
      flag[2] = i;
  child<<<1, 1>>>(flag); // expected-remark {{queued}}
}
KERNEL(insertsInATree) {
  for (int node = 0;;) {
    int *branch = flag + 2 * node + (n >> node & 1), next = *branch;
    if (next >= 0)
      node = next;
    else if (atomicCAS(branch, -1, n) == -1)
      break;
  }
  child<<<1, 1>>>(flag); // expected-remark {{queued}}
}
KERNEL(relaxesEdges) {
  for (int edge = flag[n]; edge < flag[n + 1]; ++edge)
    atomicMin(flag + flag[edge], *(volatile int *)flag + 1);
  child<<<1, 1>>>(flag); // expected-remark {{queued}}
}
KERNEL(takesWork) {
  while (atomicAdd(flag, 1) < n)
    child<<<1, 1>>>(flag); // expected-remark {{queued}}
}
