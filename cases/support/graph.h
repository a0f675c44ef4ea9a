// A random directed graph with a heavy-tailed degree, of about 30 on average.
#pragma once
#include "bench.h"
#include <cmath>

struct Graph {
  int size, edges;
  // The edges of vertex v are first[v] to first[v + 1], sorted by target.
  const int *first, *target;
  // The vertex that each edge leaves. Only the flattened versions use it.
  const int *source;
};

struct HostGraph {
  std::vector<int> first = {0}, target, source;

  explicit HostGraph(int size) {
    for (int vertex = 0; vertex < size; ++vertex) {
      double draw = (randomBelow(1 << 30) + 1.0) / (1 << 30);
      int degree = std::min(size / 8.0, 8 / std::pow(draw, 1 / 1.3));
      for (int edge = 0; edge < degree; ++edge)
        target.push_back(randomBelow(size));
      std::sort(target.begin() + first.back(), target.end());
      target.erase(std::unique(target.begin() + first.back(), target.end()), target.end());
      first.push_back(target.size());
      source.resize(target.size(), vertex);
    }
  }

  Graph view() const {
    return {int(first.size() - 1), int(target.size()), first.data(), target.data(), source.data()};
  }
  Graph upload() const {
    return {view().size, view().edges, DeviceArray<int>(first).data, DeviceArray<int>(target).data,
            DeviceArray<int>(source).data};
  }
};
