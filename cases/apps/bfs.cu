// Breadth-first search, a level at a time, with one child grid for each vertex of the frontier.
//@ revisions: default unordered
//@[unordered] cuda: 12..
//@[unordered] define: UNORDERED
//@ run: 1000
//@ bench: 1,024 vertices = 1024
//@ bench: 262,144 vertices = 262144
//@[unordered] bench: 262,144 vertices, flattened = 262144 flat
#include "graph.h"

__global__ void visitNeighbours(const int *targets, int count, int *levels, int level, int *grew) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && atomicCAS(&levels[targets[i]], -1, level) == -1)
    *grew = 1;
}

__global__ void expand(Graph graph, int *levels, int level, int *grew) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= graph.size || levels[vertex] != level)
    return;
  int first = graph.first[vertex], count = graph.first[vertex + 1] - first;
  visitNeighbours<<<blocksFor(count, 64), 64, 0, STREAM>>>(graph.target + first, count, levels,
                                                           level + 1, grew);
}

__global__ void expandFlat(Graph graph, int *levels, int level, int *grew) {
  int edge = blockIdx.x * blockDim.x + threadIdx.x;
  if (edge < graph.edges && levels[graph.source[edge]] == level &&
      atomicCAS(&levels[graph.target[edge]], -1, level + 1) == -1)
    *grew = 1;
}

int main(int argc, char **argv) {
  int size = argument(argc, argv, 1);
  allowPendingLaunches(size);
  HostGraph host(size);
  std::vector<int> start(size, -1), order = {0};
  start[0] = 0;
  std::vector<int> expected = start;
  for (size_t next = 0; next < order.size(); ++next)
    for (int vertex = order[next], edge = host.first[vertex]; edge < host.first[vertex + 1]; ++edge)
      if (int target = host.target[edge]; expected[target] < 0) {
        expected[target] = expected[vertex] + 1;
        order.push_back(target);
      }

  Graph graph = host.upload();
  DeviceArray<int> levels(size), grew(1);
  bool flat = isFlattened(argc, argv);
  measure([&] { levels.assign(start); },
          [&] {
            int level = 0;
            do {
              grew.clear();
              if (flat)
                expandFlat<<<blocksFor(graph.edges, 256), 256>>>(graph, levels.data, level++,
                                                                 grew.data);
              else
                expand<<<blocksFor(size, 256), 256>>>(graph, levels.data, level++, grew.data);
            } while (grew.read()[0]);
          });
  EXPECT(levels.read() == expected);
  return finish(1);
}
