#include "core/recognition/verify/verifier.h"

#include <algorithm>
#include <numeric>

namespace ventral {

float LogOdds(const VerifierWeights& verifier, std::span<const float> measurements) {
  const auto& [hidden, output] = verifier;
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
