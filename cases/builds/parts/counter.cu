// Nothing here has an external name, so a program can have this file twice.
#include <vector>

std::vector<void (*)(int *)> &counters();

static __global__ void child(int *total) { atomicAdd(total, 1); }
static __global__ void parent(int *total) { child<<<1, 1>>>(total); }

static void count(int *total) { parent<<<1, 100>>>(total); }
[[maybe_unused]] static bool isListed = (counters().push_back(count), true);
