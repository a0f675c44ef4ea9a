// Spreads scattered samples onto an image, with a 13x13 child grid for each sample.
//@ revisions: default unordered
//@[unordered] cuda: 12..
//@[unordered] define: UNORDERED
//@ run: 500
//@ bench: 1,024 samples = 1024
//@ bench: 131,072 samples = 131072
//@[unordered] bench: 131,072 samples, flattened = 131072 flat
#include "bench.h"

constexpr int side = 512, window = 13;

struct Sample {
  int x, y, value;
};

// A tent-shaped weight, in integers so that the order of the additions does not matter.
__host__ __device__ int weight(int dx, int dy) {
  int radius = window / 2;
  return (radius + 1 - abs(dx - radius)) * (radius + 1 - abs(dy - radius));
}

__device__ void add(int *image, Sample sample, int dx, int dy) {
  atomicAdd(&image[(sample.y + dy) * side + sample.x + dx], sample.value * weight(dx, dy));
}

__global__ void spread(int *image, Sample sample) { add(image, sample, threadIdx.x, threadIdx.y); }

__global__ void interpolate(int *image, const Sample *samples, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    spread<<<1, dim3(window, window), 0, STREAM>>>(image, samples[index]);
}

__global__ void interpolateFlat(int *image, const Sample *samples, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count * window * window)
    add(image, samples[index / (window * window)], index % window, index / window % window);
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1);
  allowPendingLaunches(count);
  std::vector<Sample> samples(count);
  std::vector<int> expected(side * side);
  for (Sample &sample : samples) {
    sample = {int(randomBelow(side - window)), int(randomBelow(side - window)),
              int(randomBelow(100))};
    for (int dy = 0; dy < window; ++dy)
      for (int dx = 0; dx < window; ++dx)
        expected[(sample.y + dy) * side + sample.x + dx] += sample.value * weight(dx, dy);
  }

  DeviceArray<Sample> input(samples);
  DeviceArray<int> image(expected.size());
  bool flat = isFlattened(argc, argv);
  measure([&] { image.clear(); },
          [&] {
            if (flat)
              interpolateFlat<<<blocksFor(count * window * window, 256), 256>>>(image.data,
                                                                                input.data, count);
            else
              interpolate<<<blocksFor(count, 128), 128>>>(image.data, input.data, count);
          });
  EXPECT(image.read() == expected);
  return finish(1);
}
