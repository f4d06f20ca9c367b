#pragma once

#include <span>
#include <vector>

namespace ventral {

// Turns the measurements of a match into the log odds that it is right: a linear term plus a few
// rectified hidden units. Before it is learned, the odds are even.
struct VerifierWeights {
  std::vector<float> hidden;  // For each unit, a weight a measurement and then a bias.
  std::vector<float> output;  // A weight a measurement, a bias, and then a weight a unit.

  [[nodiscard]] bool Takes(size_t measurements) const;
  [[nodiscard]] float LogOdds(std::span<const float> measurements) const;

  static void Fields(auto& self, auto& visit) { visit(self.hidden, self.output); }
};

}  // namespace ventral
