// Files of one name, compiled by one command in two directories as a recursive Make does, both run.
//@ step: cmake -E make_directory left right
//@ step: cmake -E copy {parts}/counter.cu left
//@ step: cmake -E copy {parts}/counter.cu right
//@ step: cmake -E chdir left {prefix}/bin/clang-nvcc --cuda-path={toolkit} -arch=sm_{sm} -dc counter.cu
//@ step: cmake -E chdir right {prefix}/bin/clang-nvcc --cuda-path={toolkit} -arch=sm_{sm} -dc counter.cu
//@ step: clang-nvcc -arch=sm_{sm} -rdc=true -I{support} {case} left/counter.o right/counter.o -o main
//@ run
#include "check.h"

std::vector<void (*)(int *)> &counters() {
  static std::vector<void (*)(int *)> all;
  return all;
}

int main() {
  DeviceArray<int> total(1);
  for (auto *count : counters())
    count(total.data);
  EXPECT(total.read()[0] == 2 * 100);
  return finish(1);
}
