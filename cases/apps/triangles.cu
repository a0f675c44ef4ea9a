// Counts the triangles at each vertex, with one child grid that reduces over the vertex's edges.
//@ revisions: default unordered
//@[unordered] cuda: 12..
//@[unordered] define: UNORDERED
//@ run: 1000
//@ bench: 1,024 vertices = 1024
//@ bench: 65,536 vertices = 65536
//@[unordered] bench: 65,536 vertices, flattened = 65536 flat
#include "graph.h"

// The targets of `to` that are also targets of `from`.
__host__ __device__ int common(const Graph &graph, int from, int to) {
  if (graph.first[to + 1] - graph.first[to] > graph.first[from + 1] - graph.first[from]) {
    int shorter = from;
    from = to;
    to = shorter;
  }
  int count = 0;
  for (int edge = graph.first[to]; edge < graph.first[to + 1]; ++edge) {
    int low = graph.first[from], high = graph.first[from + 1] - 1;
    while (low < high) {
      int middle = (low + high) / 2;
      if (graph.target[middle] < graph.target[edge])
        low = middle + 1;
      else
        high = middle;
    }
    count += graph.target[low] == graph.target[edge];
  }
  return count;
}

__global__ void countAtVertex(Graph graph, int vertex, int *counts) {
  int edge = graph.first[vertex] + blockIdx.x * blockDim.x + threadIdx.x;
  int count = edge < graph.first[vertex + 1] ? common(graph, vertex, graph.target[edge]) : 0;
  for (int offset = 16; offset; offset /= 2)
    count += __shfl_down_sync(~0u, count, offset);
  if (threadIdx.x % 32 == 0 && count)
    atomicAdd(&counts[vertex], count);
}

__global__ void countAll(Graph graph, int *counts) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < graph.size)
    countAtVertex<<<blocksFor(graph.first[vertex + 1] - graph.first[vertex], 32), 32, 0, STREAM>>>(
        graph, vertex, counts);
}

__global__ void countFlat(Graph graph, int *counts) {
  int edge = blockIdx.x * blockDim.x + threadIdx.x;
  if (edge >= graph.edges)
    return;
  if (int count = common(graph, graph.source[edge], graph.target[edge]))
    atomicAdd(&counts[graph.source[edge]], count);
}

int main(int argc, char **argv) {
  int size = argument(argc, argv, 1);
  allowPendingLaunches(size);
  HostGraph host(size);
  std::vector<int> expected(size);
  for (size_t edge = 0; edge < host.target.size(); ++edge)
    expected[host.source[edge]] += common(host.view(), host.source[edge], host.target[edge]);

  Graph graph = host.upload();
  DeviceArray<int> counts(size);
  bool flat = isFlattened(argc, argv);
  measure([&] { counts.clear(); },
          [&] {
            if (flat)
              countFlat<<<blocksFor(graph.edges, 256), 256>>>(graph, counts.data);
            else
              countAll<<<blocksFor(size, 128), 128>>>(graph, counts.data);
          });
  EXPECT(counts.read() == expected);
  return finish(1);
}
