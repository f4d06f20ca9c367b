#pragma once

#include <cstddef>
#include <functional>

namespace ventral {

// Calls work(i) for each i below `count`, lower ones first, sharing them with any idle threads.
// While it waits for those, the caller takes up no other work, which would delay its frame.
void ForEachAtOnce(size_t count, const std::function<void(size_t)>& work);

}  // namespace ventral
