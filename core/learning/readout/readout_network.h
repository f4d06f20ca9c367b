#pragma once

#include <array>

#include "core/learning/matrix.h"

namespace ventral {

// The readout in floats, while it is learned. Weights have one row a neuron, and biases one row.
enum ReadoutPart { kHidden, kHiddenBias, kOutput, kOutputBias, kParts };
using ReadoutNetwork = std::array<Matrix, kParts>;

inline constexpr float kTemperature = 0.08F;

// One row an input.
Matrix HiddenResponses(const ReadoutNetwork& network, const Matrix& inputs);

// `inputs` holds a row for each stored cell, and then one for each seen twin. With
// p = softmax(cosine / kTemperature), the loss is the mean over the pairs of
// -log p(seen twin | stored cell) - log p(stored twin | seen cell). This is its gradient times
// kTemperature.
ReadoutNetwork ScaledLossGradient(const ReadoutNetwork& network, const Matrix& inputs);

}  // namespace ventral
