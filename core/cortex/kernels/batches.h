#pragma once

#include <algorithm>

namespace ventral {

// Columns a call: enough to hide its cost, and few enough to stay in the second cache. The last
// batch is rounded up to a step.
inline constexpr int kBatchColumns = 144;
inline constexpr int kBatchStep = 24;

// Walks a width x height grid row by row, kBatchColumns places at a time. For each batch it calls
// gather(slot, x, y) on every place, then compute(size), then scatter(slot, x, y, count) on every
// run of places within one row.
template <typename Gather, typename Compute, typename Scatter>
void ForEachBatch(int width, int height, const Gather& gather, const Compute& compute,
                  const Scatter& scatter) {
  for (int first = 0; first < width * height; first += kBatchColumns) {
    const int size = std::min(kBatchColumns, width * height - first);
    const auto for_each_run = [&](const auto& visit) {
      for (int slot = 0, x = first % width, y = first / width; slot < size; x = 0, ++y) {
        const int count = std::min(width - x, size - slot);
        visit(slot, x, y, count);
        slot += count;
      }
    };
    for_each_run([&](int slot, int x, int y, int count) {
      for (int i = 0; i < count; ++i) gather(slot + i, x + i, y);
    });
    compute(size);
    for_each_run(scatter);
  }
}

}  // namespace ventral
