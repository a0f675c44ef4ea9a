// Files that each queue launches share one pool, whichever driver links them.
//@ revisions: by_clang by_nvcc
//@ cuda: 12..
//@ step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc -fcuda-optimize-launches -c {case} -o first.o
//@ step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc -fcuda-optimize-launches -c {case} -DSECOND -o second.o
//@[by_clang] step: clang++ first.o second.o -o main
//@[by_nvcc] step: nvcc -arch=sm_{sm} first.o second.o -o main
//@ run
#include "check.h"
#include "own_file.h"
#include <elf.h>

static __global__ void count(int *counter) { atomicAdd(counter, 1); }
static __global__ void parent(int *counter) { count<<<1, 1>>>(counter); }

#ifdef SECOND
void runSecond(int *counter) { parent<<<100, 100>>>(counter); }
#else
void runSecond(int *counter);

// The size of the largest section of the program's own cubins, which is the one with the pool.
size_t largestDeviceSection() {
  std::string bytes = readOwnFile();
  size_t largest = 0;
  for (size_t at = 0; at + sizeof(Elf64_Ehdr) < bytes.size(); at += 8) {
    auto *header = (const Elf64_Ehdr *)&bytes[at];
    if (bytes.compare(at, SELFMAG, ELFMAG) || header->e_machine != EM_CUDA)
      continue;
    auto *sections = (const Elf64_Shdr *)&bytes[at + header->e_shoff];
    for (int i = 0; i < header->e_shnum; ++i)
      largest = std::max<size_t>(largest, sections[i].sh_size);
  }
  return largest;
}

int main() {
  size_t pool = largestDeviceSection();
  EXPECT(pool > 100e6 && pool < 128e6);
  DeviceArray<int> counter(1);
  parent<<<100, 100>>>(counter.data);
  runSecond(counter.data);
  EXPECT(counter.read()[0] == 20000);
  return finish(2);
}
#endif
