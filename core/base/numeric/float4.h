#pragma once

#include <algorithm>
#include <cstring>

namespace ventral {

// Four lanes, which every processor that Ventral runs on has.
using Float4 = float __attribute__((vector_size(4 * sizeof(float))));

inline Float4 Max(Float4 a, Float4 b) { return a > b ? a : b; }
inline float Sum(Float4 a) { return a[0] + a[1] + a[2] + a[3]; }
inline float Largest(Float4 a) { return std::max({a[0], a[1], a[2], a[3]}); }

inline Float4 LoadFloat4(const float* values) {
  Float4 four;
  std::memcpy(&four, values, sizeof(four));
  return four;
}

inline void StoreFloat4(Float4 four, float* values) { std::memcpy(values, &four, sizeof(four)); }

}  // namespace ventral
