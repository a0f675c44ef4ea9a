// Evolves cells on a ring. One device-side loop runs every step as three small kernels.
//@ run: 1000 20
//@ bench: 4,096 cells, 300 steps = 4096 300
//@ bench: 4,194,304 cells, 50 steps = 4194304 50
#include "bench.h"

struct State {
  unsigned *level, *flux, *age;
  int size;

  __host__ __device__ void exchange(int i) const {
    flux[i] = level[i ? i - 1 : size - 1] / 4 + level[i + 1 < size ? i + 1 : 0] / 4;
  }
  __host__ __device__ void react(int i, unsigned step) const {
    level[i] = level[i] / 2 + flux[i] + (age[i] * 2654435761u + step) % 97;
  }
  __host__ __device__ void mature(int i) const { age[i] = level[i] % 5 ? age[i] + 1 : 0; }
};

__global__ void exchange(State state) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < state.size)
    state.exchange(i);
}
__global__ void react(State state, unsigned step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < state.size)
    state.react(i, step);
}
__global__ void mature(State state) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < state.size)
    state.mature(i);
}

__global__ void evolve(State state, int steps) {
  int blocks = blocksFor(state.size, 256);
  for (int step = 0; step < steps; ++step) {
    exchange<<<blocks, 256>>>(state);
    react<<<blocks, 256>>>(state, step);
    mature<<<blocks, 256>>>(state);
  }
}

int main(int argc, char **argv) {
  int size = argument(argc, argv, 1), steps = argument(argc, argv, 2);
  std::vector<unsigned> start(size), flux(size), age(size);
  for (unsigned &level : start)
    level = randomBelow(1000);

  std::vector<unsigned> expected = start;
  State host = {expected.data(), flux.data(), age.data(), size};
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < size; ++i)
      host.exchange(i);
    for (int i = 0; i < size; ++i) {
      host.react(i, step);
      host.mature(i);
    }
  }

  DeviceArray<unsigned> levels(size), fluxes(size), ages(size);
  measure(
      [&] {
        levels.assign(start);
        ages.clear();
      },
      [&] { evolve<<<1, 1>>>({levels.data, fluxes.data, ages.data, size}, steps); });
  EXPECT(levels.read() == expected && ages.read() == age);
  return finish(1);
}
