#include "core/recognition/verify/verifier.h"

#include <algorithm>
#include <numeric>

namespace ventral {

bool VerifierWeights::Takes(size_t measurements) const {
  const size_t row = measurements + 1;
  return output.size() >= row && hidden.size() == (output.size() - row) * row;
}

float VerifierWeights::LogOdds(std::span<const float> measurements) const {
  if (output.empty()) return 0;
  const size_t row = measurements.size() + 1;
  const auto weigh = [&](const float* weights) {
    return std::inner_product(measurements.begin(), measurements.end(), weights, weights[row - 1]);
  };
  float sum = weigh(output.data());
  for (size_t unit = 0; row + unit < output.size(); ++unit) {
    sum += output[row + unit] * std::max(0.0F, weigh(&hidden[unit * row]));
  }
  return sum;
}

}  // namespace ventral
