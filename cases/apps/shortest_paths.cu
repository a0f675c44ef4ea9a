// Bellman-Ford shortest paths, with one child grid for each vertex whose distance has just fallen.
//@ revisions: default unordered
//@[unordered] cuda: 12..
//@[unordered] define: UNORDERED
//@ run: 500
//@ bench: 512 vertices = 512
//@ bench: 65,536 vertices = 65536
//@[unordered] bench: 65,536 vertices, flattened = 65536 flat
#include "graph.h"

constexpr int unreached = 1 << 30;

struct Search {
  Graph graph;
  int *distance;
  // The last round in which each vertex, and any vertex, came closer.
  int *improved, *anyImproved;
};

__host__ __device__ int weight(int edge) { return edge * 7 % 20 + 1; }

__device__ void relax(const Search &search, int edge, int from, int round) {
  int target = search.graph.target[edge], distance = from + weight(edge);
  if (atomicMin(&search.distance[target], distance) > distance)
    search.improved[target] = *search.anyImproved = round + 1;
}

__global__ void relaxEdges(Search search, int first, int count, int from, int round) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    relax(search, first + i, from, round);
}

__global__ void sweep(Search search, int round) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= search.graph.size || search.improved[vertex] < round)
    return;
  int first = search.graph.first[vertex], count = search.graph.first[vertex + 1] - first;
  relaxEdges<<<blocksFor(count, 128), 128, 0, STREAM>>>(search, first, count,
                                                        search.distance[vertex], round);
}

__global__ void sweepFlat(Search search, int round) {
  int edge = blockIdx.x * blockDim.x + threadIdx.x;
  if (edge >= search.graph.edges)
    return;
  int vertex = search.graph.source[edge];
  if (search.improved[vertex] >= round)
    relax(search, edge, search.distance[vertex], round);
}

int main(int argc, char **argv) {
  int size = argument(argc, argv, 1);
  allowPendingLaunches(size);
  HostGraph host(size);
  std::vector<int> start(size, unreached), first(size);
  start[0] = 0;
  first[0] = 1;
  std::vector<int> expected = start, before;
  while (expected != before) {
    before = expected;
    for (size_t edge = 0; edge < host.target.size(); ++edge)
      expected[host.target[edge]] =
          std::min(expected[host.target[edge]], expected[host.source[edge]] + weight(edge));
  }

  DeviceArray<int> distance(size), improved(size), anyImproved(1);
  Search search = {host.upload(), distance.data, improved.data, anyImproved.data};
  bool flat = isFlattened(argc, argv);
  measure(
      [&] {
        distance.assign(start);
        improved.assign(first);
        anyImproved.assign({1});
      },
      [&] {
        for (int round = 1; anyImproved.read()[0] == round; ++round)
          if (flat)
            sweepFlat<<<blocksFor(search.graph.edges, 256), 256>>>(search, round);
          else
            sweep<<<blocksFor(size, 256), 256>>>(search, round);
      });
  EXPECT(distance.read() == expected);
  return finish(1);
}
