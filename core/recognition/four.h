#pragma once

#include <algorithm>
#include <cstring>

namespace ventral {

// Four lanes, which every processor that Ventral runs on has.
using Four = float __attribute__((vector_size(4 * sizeof(float))));

inline Four Max(Four a, Four b) { return a > b ? a : b; }
inline float Sum(Four a) { return a[0] + a[1] + a[2] + a[3]; }
inline float Largest(Four a) { return std::max({a[0], a[1], a[2], a[3]}); }

inline Four LoadFour(const float* values) {
  Four four;
  std::memcpy(&four, values, sizeof(four));
  return four;
}

inline void StoreFour(Four four, float* values) { std::memcpy(values, &four, sizeof(four)); }

}  // namespace ventral
