// Memory from cudaMalloc, malloc and new can be handed to a child, with namespace std in scope.
//@ run
#include "check.h"
#include <cstdlib>
using namespace std;

__global__ void child(int *typed, int *raw, int *object) {
  EXPECT(*typed == 1 && *raw == 2 && *object == 3);
  EXPECT(cudaFree(typed) == cudaSuccess);
  free(raw);
  delete object;
}

__global__ void parent() {
  int *typed = nullptr;
  EXPECT(cudaMalloc(&typed, sizeof(int)) == cudaSuccess);
  int *raw = (int *)malloc(sizeof(int));
  *typed = 1;
  *raw = 2;
  child<<<1, 1>>>(typed, raw, new int(3));
}

int main() {
  parent<<<1, 1>>>();
  return finish(3);
}
