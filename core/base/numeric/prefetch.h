#pragma once

#include <span>

namespace ventral {

// Starts to bring the items into the cache, so that scattered reads wait for memory together.
template <typename T>
[[gnu::always_inline]] inline void Prefetch(std::span<const T> items) {
  constexpr size_t kLineBytes = 64;
  const std::span bytes = std::as_bytes(items);
  for (size_t i = 0; i < bytes.size(); i += kLineBytes) __builtin_prefetch(&bytes[i], 0, 2);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back(), 0, 2);
}

}  // namespace ventral
