// The Mandelbrot set by subdivision. A block examines the border of its square, and then launches a
// fill, a pixel-by-pixel pass, or sixteen smaller squares.
//@ run: 256
//@ bench: 512 x 512 = 512
//@ bench: 4,096 x 4,096 = 4096
#include "bench.h"

constexpr int mostSteps = 128, smallestSquare = 16, threads = 128;

// In fixed point, so that the host and the device agree exactly.
__host__ __device__ int dwell(int x, int y, int side) {
  int scale = (2 << 13) / side, cx = x * scale - (3 << 12), cy = y * scale - (1 << 13);
  int zx = cx, zy = cy, steps = 0;
  for (; steps < mostSteps && abs(zx) < 2 << 13 && abs(zy) < 2 << 13; ++steps) {
    int next = ((zx * zx - zy * zy) >> 13) + cx;
    zy = (zx * zy >> 12) + cy;
    zx = next;
  }
  return steps;
}

// The dwell of the `i`th of a square's 4 * size border pixels.
__host__ __device__ int borderDwell(int x, int y, int size, int i, int side) {
  int along = i % size, across = i / size % 2 * (size - 1);
  return i < 2 * size ? dwell(x + along, y + across, side) : dwell(x + across, y + along, side);
}

__global__ void fill(int *image, int side, int x, int y, int value) {
  image[(y + blockIdx.y * blockDim.y + threadIdx.y) * side + x + blockIdx.x * blockDim.x +
        threadIdx.x] = value;
}

__global__ void shade(int *image, int side, int x, int y) {
  x += blockIdx.x * blockDim.x + threadIdx.x;
  y += blockIdx.y * blockDim.y + threadIdx.y;
  image[y * side + x] = dwell(x, y, side);
}

__global__ void examine(int *image, int side, int x, int y, int size) {
  x += blockIdx.x * size;
  y += blockIdx.y * size;
  int corner = dwell(x, y, side);
  bool same = true;
  for (int i = threadIdx.x; i < 4 * size; i += blockDim.x)
    same &= borderDwell(x, y, size, i, side) == corner;
  same = __syncthreads_and(same);
  if (threadIdx.x)
    return;
  dim3 block(16, 16), grid(size / 16, size / 16);
  if (same)
    fill<<<grid, block>>>(image, side, x, y, corner);
  else if (size / 4 < smallestSquare)
    shade<<<grid, block>>>(image, side, x, y);
  else
    examine<<<dim3(4, 4), threads>>>(image, side, x, y, size / 4);
}

// Does the same on the host, and returns the number of launches.
int draw(std::vector<int> &image, int side, int x, int y, int size) {
  int corner = dwell(x, y, side), launches = 1;
  bool same = true;
  for (int i = 0; i < 4 * size && same; ++i)
    same = borderDwell(x, y, size, i, side) == corner;
  if (same || size / 4 < smallestSquare)
    for (int row = y; row < y + size; ++row)
      for (int column = x; column < x + size; ++column)
        image[row * side + column] = same ? corner : dwell(column, row, side);
  else
    for (int i = 0; i < 16; ++i)
      launches += draw(image, side, x + i % 4 * size / 4, y + i / 4 * size / 4, size / 4);
  return launches;
}

int main(int argc, char **argv) {
  int side = argument(argc, argv, 1), size = side / 4, launches = 0;
  std::vector<int> expected(side * side);
  for (int i = 0; i < 16; ++i)
    launches += draw(expected, side, i % 4 * size, i / 4 * size, size);
  allowPendingLaunches(launches);

  DeviceArray<int> image(expected.size());
  measure([&] { image.clear(); },
          [&] { examine<<<dim3(4, 4), threads>>>(image.data, side, 0, 0, size); });
  EXPECT(image.read() == expected);
  return finish(1);
}
