#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "core/model/weights.h"

namespace ventral {

// The fields of a struct that holds nothing but measurements, in the order that its verifier takes.
template <typename Measurements>
std::vector<float> Flatten(const Measurements& measurements) {
  const auto values =
      std::bit_cast<std::array<float, sizeof(Measurements) / sizeof(float)>>(measurements);
  return {values.begin(), values.end()};
}

// The log odds that the answer with these measurements is right.
float LogOdds(const VerifierWeights& verifier, std::span<const float> measurements);

}  // namespace ventral
