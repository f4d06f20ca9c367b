#pragma once

#include <cmath>
#include <cstdint>
#include <opencv2/core.hpp>

namespace ventral {

// Seeded numbers that are the same with every standard library.
class Random {
 public:
  // Each stream of a seed is its own sequence, so parallel work does not depend on its schedule.
  explicit Random(uint64_t seed, uint64_t stream = 0) : generator_(Mix(Mix(seed) + stream)) {}

  uint64_t Seed() { return Mix(generator_.next()); }
  int Below(size_t count) { return generator_.uniform(0, static_cast<int>(count)); }
  bool Chance(float probability) { return Between(0, 1) < probability; }
  float Between(float low, float high) { return generator_.uniform(low, high); }
  float Within(float limit) { return Between(-limit, limit); }
  float Normal(float deviation) { return static_cast<float>(generator_.gaussian(deviation)); }
  // Uniform in its logarithm.
  float Ratio(float low, float high) { return low * std::pow(high / low, Between(0, 1)); }

  const auto& Pick(const auto& items) { return items[Below(items.size())]; }

 private:
  // Spreads nearby seeds over all the bits.
  static uint64_t Mix(uint64_t value) {
    for (int round = 0; round < 3; ++round) {
      value = (value + 1) * 0x9E3779B97F4A7C15ULL;
      value ^= value >> 29U;
    }
    return value;
  }

  cv::RNG generator_;
};

}  // namespace ventral
