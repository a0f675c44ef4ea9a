// The prelude: all of a join but its conditions. A table lists, for each key, the keys it leads to.
struct Table {
  const unsigned *first, *values;
};

struct Rows {
  unsigned *keys, count;
};

__device__ unsigned produced;

template <class Condition>
__global__ void probe(Table table, Rows input, unsigned *output, unsigned room) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= input.count)
    return;
  unsigned key = input.keys[row];
  for (unsigned match = table.first[key]; match < table.first[key + 1]; ++match)
    if (Condition::holds(key, table.values[match]))
      if (unsigned slot = atomicAdd(&produced, 1); slot < room)
        output[slot] = table.values[match];
}

// Launches one step, sized by the last one's result, and waits for it. Returns whether it fitted.
template <class Condition>
__device__ bool step(Table table, Rows &rows, unsigned *&spare, unsigned room) {
  produced = 0;
  probe<Condition><<<rows.count / 256 + 1, 256>>>(table, rows, spare, room);
  cudaDeviceSynchronize();
  unsigned *used = rows.keys;
  rows = {spare, produced};
  spare = used;
  return rows.count <= room;
}
