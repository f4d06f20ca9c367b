#pragma once

#include <tbb/parallel_for.h>

#include <mutex>

#include "core/learning/progress.h"
#include "core/learning/random.h"

namespace ventral {

// Calls work(i, random) for each i below `count`, on all cores, each with its own random numbers.
void ForEachSeeded(int count, uint64_t seed, std::string_view stage, const Progress& progress,
                   const auto& work) {
  std::mutex mutex;
  int done = 0;
  tbb::parallel_for(0, count, [&](int i) {
    Random random(seed, i);
    work(i, random);
    const std::scoped_lock lock(mutex);
    progress(stage, 1.0 * ++done / count);
  });
}

}  // namespace ventral
