#include "core/base/numeric/parallel_for.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace ventral {

void ParallelFor(size_t count, const std::function<void(size_t)>& work) {
  // Handing out the next number keeps the order, so that the largest piece starts first.
  std::atomic<size_t> next = 0;
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        size_t{0}, count, [&](size_t /*any*/) { work(next++); }, tbb::simple_partitioner());
  });
}

size_t ParallelParts() {
  constexpr int kMostParts = 4;
  return std::min(kMostParts, tbb::this_task_arena::max_concurrency());
}

}  // namespace ventral
