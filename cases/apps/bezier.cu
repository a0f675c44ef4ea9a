// Tessellates quadratic Bezier curves, with one child grid for each, sized by its curvature.
//@ revisions: default unordered
//@[unordered] cuda: 12..
//@[unordered] define: UNORDERED
//@ run: 1000
//@ bench: 1,024 curves = 1024
//@ bench: 131,072 curves = 131072
//@[unordered] bench: 131,072 curves, flattened = 131072 flat
#include "bench.h"
#include <cmath>

constexpr int mostPoints = 512;

struct Curve {
  float2 from, control, to;
  int firstPoint;
};

// The coordinates are small whole numbers, so the host and the device agree on this exactly.
__host__ __device__ int pointCount(const Curve &curve) {
  float bend = fabsf(curve.from.x + curve.to.x - 2 * curve.control.x) +
               fabsf(curve.from.y + curve.to.y - 2 * curve.control.y);
  return fminf(4 + bend, mostPoints);
}

__host__ __device__ float2 pointAt(const Curve &curve, int index, int count) {
  float t = float(index) / (count - 1), u = 1 - t;
  return {u * u * curve.from.x + 2 * u * t * curve.control.x + t * t * curve.to.x,
          u * u * curve.from.y + 2 * u * t * curve.control.y + t * t * curve.to.y};
}

__global__ void evaluate(const Curve *curve, int count, float2 *points) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    points[curve->firstPoint + i] = pointAt(*curve, i, count);
}

__global__ void tessellate(const Curve *curves, int curveCount, float2 *points) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= curveCount)
    return;
  int count = pointCount(curves[i]);
  evaluate<<<blocksFor(count, 32), 32, 0, STREAM>>>(curves + i, count, points);
}

__global__ void tessellateFlat(const Curve *curves, const int *owners, int total, float2 *points) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= total)
    return;
  Curve curve = curves[owners[i]];
  points[i] = pointAt(curve, i - curve.firstPoint, pointCount(curve));
}

int main(int argc, char **argv) {
  int curveCount = argument(argc, argv, 1);
  allowPendingLaunches(curveCount);
  auto corner = [] { return float2{float(randomBelow(100)), float(randomBelow(100))}; };
  std::vector<Curve> curves;
  std::vector<int> owners;
  for (int i = 0; i < curveCount; ++i) {
    curves.push_back({corner(), corner(), corner(), int(owners.size())});
    owners.resize(owners.size() + pointCount(curves.back()), i);
  }

  int total = owners.size();
  DeviceArray<Curve> input(curves);
  DeviceArray<int> ownerOf(owners);
  DeviceArray<float2> points(total);
  bool flat = isFlattened(argc, argv);
  measure([&] { points.clear(); },
          [&] {
            if (flat)
              tessellateFlat<<<blocksFor(total, 256), 256>>>(input.data, ownerOf.data, total,
                                                             points.data);
            else
              tessellate<<<blocksFor(curveCount, 64), 64>>>(input.data, curveCount, points.data);
          });

  std::vector<float2> result = points.read();
  int wrong = 0;
  for (int i = 0; i < total; ++i) {
    const Curve &curve = curves[owners[i]];
    float2 point = pointAt(curve, i - curve.firstPoint, pointCount(curve));
    wrong += !(fabsf(point.x - result[i].x) + fabsf(point.y - result[i].y) < 1e-3f);
  }
  EXPECT(wrong == 0);
  return finish(1);
}
