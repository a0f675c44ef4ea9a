// The host's model of the random launch trees from `cdp generate trees`. It walks the same tree,
// and checks each grid's results and its place in the order that CUDA promises.
#pragma once
#include "tree_body.h"
#include <algorithm>
#include <map>

struct Kernel {
  Work work;
  std::vector<Launch> launches;
};

struct Model {
  std::vector<Kernel> kernels;
  std::map<Key, Record> records;
  int faults = 0;
  size_t expectedRecords = 0;

  // From a grid's start until it is complete, descendants included.
  struct Span {
    unsigned start, end;
  };
  struct Child {
    Launch rule;
    // Children of one block with different phases have a barrier between their launches.
    unsigned block, thread, phase;
    Span span;
  };

  void require(bool holds, const char *what) {
    if (!holds && faults++ < 3)
      printf("%s\n", what);
  }

  static unsigned expectedSum(Work work, unsigned blocks, unsigned alive) {
    unsigned sum = 0;
    for (unsigned block = 0; block < blocks; ++block)
      for (unsigned thread = 0; thread < alive; ++thread) {
        unsigned first = thread / 32 * 32, value = (thread + 1) % alive;
        if (work == plain)
          value = thread;
        else if (work == warpVotes)
          value = first + std::min(alive - first, 32u);
        sum += (block * 5 + value) * (thread + 1);
      }
    return sum;
  }

  // `a` was made before `b` in the order of the source.
  void checkOrder(const Child &a, const Child &b) {
    Into into = a.rule.into;
    bool sameBlock = a.block == b.block, sameThread = sameBlock && a.thread == b.thread;
    bool aFirst = a.span.end < b.span.start, bFirst = b.span.end < a.span.start;
    if ((into == asTail) != (b.rule.into == asTail))
      return require(into == asTail ? bFirst : aFirst, "a tail did not come last");
    if (sameBlock && into == firstStream && b.rule.afterEvent && a.phase < b.phase)
      require(aFirst, "an event was not waited for");
    if (into != b.rule.into || into == anyTime ||
        !(into == asTail || (into == threadStream ? sameThread : sameBlock)))
      return;
    bool ordered = sameThread || (sameBlock && a.phase < b.phase);
    require(aFirst || (bFirst && !ordered), "a stream did not keep its order");
  }

  // `last` is the waiting thread's last launch.
  void checkWait(unsigned returned, const Child &last, const std::vector<Child> &children) {
    ++expectedRecords;
    for (const Child &child : children)
      if (child.rule.into != asTail && child.block == last.block &&
          (child.thread == last.thread || child.phase < last.phase))
        require(child.span.end < returned, "a wait returned early");
  }

  Span checkGrid(int kernel, Key key, int depth) {
    Shape shape = shapeOf(key);
    Record record = records[key];
    unsigned alive = stayers(key, shape.threads());
    ++expectedRecords;
    require(record.threads == shape.blocks() * shape.threads(), "a grid ran other than once");
    require(record.sum == expectedSum(kernels[kernel].work, shape.blocks(), alive),
            "a sum is wrong");

    std::vector<Child> children;
    Span span = {~record.start, record.end};
    unsigned phase = 0;
    for (size_t index = 0; depth && index < kernels[kernel].launches.size(); ++index) {
      Launch rule = kernels[kernel].launches[index];
      phase += rule.afterBarrier;
      for (unsigned block = 0; block < std::min<unsigned>(rule.blocks, shape.blocks()); ++block)
        for (unsigned thread = 0; thread < std::min<unsigned>(rule.threads, alive); ++thread)
          for (int repeat = 0; repeat < rule.repeats; ++repeat) {
            Span child =
                checkGrid(rule.kernel, childKey(key, index, block, thread, repeat), depth - 1);
            require(rule.into != asTail || record.end < child.start,
                    "a tail overlapped its parent");
            span.end = std::max(span.end, child.end);
            Child made = {rule, block, thread, phase, child};
            for (const Child &earlier : children)
              checkOrder(earlier, made);
            children.push_back(made);
            if (rule.thenWaits && repeat == rule.repeats - 1)
              checkWait(records[waitKey(key, index, block, thread)].end, made, children);
          }
    }
    return span;
  }
};

// Runs the tree below `root`, which is the first of `kernels`, and checks it.
static inline void checkTree(void (*root)(Log *, Key, int), Key key, int depth,
                             std::vector<Kernel> kernels) {
  static DeviceArray<Log> log(1);
  log.clear();
  Shape shape = shapeOf(key);
  root<<<shape.grid, shape.block, shape.threads() * sizeof(unsigned)>>>(log.data, key, depth);
  must(cudaDeviceSynchronize());

  Model model = {kernels};
  std::vector<Log> noted = log.read();
  for (const Record &record : noted[0].records)
    if (record.key)
      model.records[record.key] = record;
  size_t ran = model.records.size();
  model.checkGrid(0, key, depth);
  model.require(model.expectedRecords == ran, "a grid ran that should not have");
  EXPECT(model.faults == 0);
}
