// An 8 KB argument is copied whole, and at the time of the launch.
//@ cuda: 12..
//@ layout
//@ run
#include "check.h"

constexpr int length = 2000;
struct Table {
  int values[length];
};

__global__ void child(Table table) {
  int wrong = 0;
  for (int i = 0; i < length; ++i)
    wrong += table.values[i] != i * 3;
  EXPECT(wrong == 0);
}
__global__ void parent(Table *table) {
  for (int i = 0; i < length; ++i)
    table->values[i] = i * 3;
  child<<<1, 1>>>(*table);
  *table = {};
}

int main() {
  parent<<<1, 1>>>(DeviceArray<Table>(1).data);
  return finish(1);
}
