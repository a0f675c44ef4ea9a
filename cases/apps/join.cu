// A chain of hash joins. A controller kernel sizes each step from the last one's result, and runs
// the step again with more room if its output overflowed.
//@ revisions: chevrons by_hand
//@[by_hand] define: BY_HAND
//@ cuda: 12..
//@ run: 2000 4
//@ bench: 2,000 rows, 24 tables = 2000 24
//@ bench: 1,000,000 rows, 6 tables = 1000000 6
#include "bench.h"

// A table's rows grouped by key: those of key k have the values from first[k] to first[k + 1].
struct Table {
  const int *first, *values;
};

struct Join {
  const Table *tables;
  int tableCount, step;
  int *input, *output;
  unsigned inputSize, outputSize, capacity, retries;
};

// Replaces each row by the values that match it. Rows past the capacity are only counted.
__global__ void probe(Join *join, unsigned capacity) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= join->inputSize)
    return;
  Table table = join->tables[join->step];
  int key = join->input[row];
  for (int match = table.first[key]; match < table.first[key + 1]; ++match) {
    unsigned slot = atomicAdd(&join->outputSize, 1);
    if (slot < capacity)
      join->output[slot] = table.values[match];
  }
}

__global__ void control(Join *join, bool probed) {
  if (probed && join->outputSize > join->capacity) {
    join->capacity = join->outputSize;
    ++join->retries;
  } else if (probed) {
    int *spare = join->input;
    join->input = join->output;
    join->output = spare;
    join->inputSize = join->capacity = join->outputSize;
    ++join->step;
  }
  if (join->step == join->tableCount || join->inputSize == 0)
    return;

  join->outputSize = 0;
  unsigned blocks = blocksFor(join->inputSize, 256);
#ifdef BY_HAND
  struct Probe {
    Join *join;
    unsigned capacity;
  } *first = (Probe *)cudaGetParameterBufferV2((void *)probe, blocks, 256, 0);
  first->join = join;
  first->capacity = join->capacity;
  cudaLaunchDeviceV2(first, 0);
  struct Control {
    Join *join;
    bool probed;
  } *next = (Control *)cudaGetParameterBufferV2((void *)control, 1, 1, 0);
  next->join = join;
  next->probed = true;
  cudaLaunchDeviceV2(next, cudaStreamTailLaunch);
#else
  probe<<<blocks, 256>>>(join, join->capacity);
  control<<<1, 1, 0, cudaStreamTailLaunch>>>(join, true);
#endif
}

// Makes a random table on the device, and joins `rows` with it on the host.
Table addTable(int keys, unsigned mostMatches, std::vector<int> &rows) {
  std::vector<int> first = {0}, values, joined;
  for (int key = 0; key < keys; ++key) {
    for (unsigned matches = randomBelow(mostMatches + 1); matches; --matches)
      values.push_back(randomBelow(keys));
    first.push_back(values.size());
  }
  for (int key : rows)
    joined.insert(joined.end(), values.begin() + first[key], values.begin() + first[key + 1]);
  rows = joined;
  return {DeviceArray<int>(first).data, DeviceArray<int>(values).data};
}

int main(int argc, char **argv) {
  int keys = argument(argc, argv, 1), tableCount = argument(argc, argv, 2);
  std::vector<int> start(keys);
  for (int &key : start)
    key = randomBelow(keys);
  std::vector<int> expected = start;
  std::vector<Table> tables;
  size_t largest = start.size();
  for (int step = 0; step < tableCount; ++step) {
    tables.push_back(addTable(keys, step % 3 == 2 ? 1 : 3, expected));
    largest = std::max(largest, expected.size());
  }

  DeviceArray<int> even(largest), odd(largest);
  unsigned size = keys;
  Join initial = {
      DeviceArray<Table>(tables).data, tableCount, 0, even.data, odd.data, size, 0, size, 0};
  DeviceArray<Join> join(1);
  measure(
      [&] {
        even.assign(start);
        join.assign({initial});
      },
      [&] { control<<<1, 1>>>(join.data, false); });

  Join done = join.read()[0];
  std::vector<int> result = (done.input == even.data ? even : odd).read();
  result.resize(done.inputSize);
  std::sort(result.begin(), result.end());
  std::sort(expected.begin(), expected.end());
  EXPECT(result == expected && !result.empty());
  EXPECT(done.retries > 0);
  return finish(2);
}
