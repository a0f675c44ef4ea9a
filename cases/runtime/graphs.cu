// A kernel in a graph launches another graph.
//@ cuda: 12..
//@ run
#include "order.h"

__global__ void launchGraph(cudaGraphExec_t graph) {
  EXPECT(cudaGetCurrentGraphExec() != nullptr);
  EXPECT(cudaGraphLaunch(graph, cudaStreamGraphTailLaunch) == cudaSuccess);
}

// These need a node or a dependency that the graphs here lack, so they are only linked.
__global__ void update(cudaGraphDeviceNode_t node, cudaGraphConditionalHandle handle,
                       const cudaGraphKernelNodeUpdate *updates) {
  cudaGraphKernelNodeSetParam(node, 0, 1);
  cudaGraphKernelNodeSetEnabled(node, true);
  cudaGraphKernelNodeSetGridDim(node, 2);
  cudaGraphKernelNodeUpdatesApply(updates, 1);
  cudaGraphSetConditional(handle, 1);
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

template <class Work> cudaGraphExec_t capture(cudaStream_t stream, Work work) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  must(cudaStreamEndCapture(stream, &graph));
  must(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagDeviceLaunch));
  must(cudaGraphUpload(executable, stream));
  return executable;
}

int main() {
  DeviceArray<int> log(1);
  cudaStream_t stream;
  must(cudaStreamCreate(&stream));
  auto inner = capture(stream, [&] { append<<<1, 1, 0, stream>>>(log.data, 7); });
  auto outer = capture(stream, [&] { launchGraph<<<1, 1, 0, stream>>>(inner); });
  must(cudaGraphLaunch(outer, stream));
  expectLog<<<1, 1, 0, stream>>>(log.data, 7);
  return finish(3);
}
