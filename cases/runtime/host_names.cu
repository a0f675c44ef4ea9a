// Host code can still take the address of the functions that our headers replace, and reuse their
// names.
//@ cuda: 12..
//@ run
//@ no-nvcc: it refuses the depth limit
#include "check.h"

template <class Function, class... Arguments> bool succeeds(Function f, Arguments... arguments) {
  return f(arguments...) == cudaSuccess;
}

struct Table {
  cudaError_t (*cudaDeviceSetLimit)(cudaLimit, size_t);
};

int main() {
  DeviceArray<char> byte(1);
  EXPECT(succeeds(cudaMemsetAsync, byte.data, 5, 1, nullptr) && byte.read()[0] == 5);

  Table table = {cudaDeviceSetLimit};
  for (cudaLimit limit : {cudaLimitDevRuntimeSyncDepth, cudaLimitDevRuntimePendingLaunchCount}) {
    size_t wanted = limit == cudaLimitDevRuntimeSyncDepth ? 5 : 4096, found = 0;
    must(table.cudaDeviceSetLimit(limit, wanted));
    EXPECT(succeeds(cudaDeviceGetLimit, &found, limit) && found == wanted);
  }
  return finish(3);
}
