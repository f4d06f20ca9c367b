#pragma once

// The published learning rules, one function an equation.

#include <Eigen/Core>
#include <algorithm>

namespace ventral {

using RowRef = Eigen::Ref<Eigen::RowVectorXf>;
using ConstRowRef = Eigen::Ref<const Eigen::RowVectorXf>;

// How much of a neuron's running estimate of its variance outlasts a frame.
inline constexpr float kVarianceMemory = 0.5F;

// The least sigma^2 in a finished model, relative to the mean energy. On a blank wall the best
// prediction is next to nothing, and dividing by that would make noise as loud as an edge.
inline constexpr float kLeastFloor = 0.02F;

// trace(t) = (1 - eta) * y(t) + eta * trace(t - 1)
inline float NextTrace(float trace, float response, float eta) {
  return (1 - eta) * response + eta * trace;
}

// dw = alpha * trace * (x - w)
inline void ApplyTraceRule(RowRef weights, const ConstRowRef& input, float trace, float alpha) {
  weights += alpha * trace * (input - weights);
}

// var(L) = sum(h * Ln^2) + sigma^2
inline float PredictVariance(const ConstRowRef& weights, const ConstRowRef& neighbor_energies,
                             float floor) {
  return weights.dot(neighbor_energies) + floor;
}

// One step of gradient descent on (PredictVariance - variance)^2, which keeps h and sigma^2 from
// going negative. Energies span decades, so the step is divided by the inputs' squared length;
// `typical_energy` is the size of the constant input that sigma^2 weighs.
inline void DescendHorizontal(RowRef weights, float& floor, const ConstRowRef& neighbor_energies,
                              float variance, float typical_energy, float rate) {
  const float error = PredictVariance(weights, neighbor_energies, floor) - variance;
  const float constant = typical_energy * typical_energy;
  const float step = rate * error / (neighbor_energies.squaredNorm() + constant);
  weights = (weights - step * neighbor_energies).cwiseMax(0.0F);
  floor = std::max(0.0F, floor - step * constant);
}

}  // namespace ventral
