// A shared library and the program that uses it each have device launches of their own.
//@ step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -fPIC -shared {parts}/ping.cu {parts}/pong.cu -o libgame.so
//@ step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc {case} -L. -lgame -o main
//@ run
#include "check.h"

int rally();

__global__ void child(int log) { EXPECT(log == 12149); }
__global__ void parent(int log) { child<<<1, 1>>>(log); }

int main() {
  parent<<<1, 1>>>(rally());
  return finish(1);
}
