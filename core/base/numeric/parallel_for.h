#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace ventral {

// Calls work(i) for each i below `count`, lower ones first, sharing them with any idle threads.
// While it waits for those, the caller takes up no other work, which would delay its frame.
void ParallelFor(size_t count, const std::function<void(size_t)>& work);

// How many parts to cut work into that has no pieces of its own. Each part has a cost, so there
// are no more than threads.
size_t ParallelParts();

// Part `i` of `parts` equal ones.
template <typename T>
std::span<T> PartOf(std::span<T> whole, size_t i, size_t parts) {
  const size_t first = whole.size() * i / parts;
  return whole.subspan(first, whole.size() * (i + 1) / parts - first);
}

}  // namespace ventral
