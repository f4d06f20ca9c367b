#pragma once

#include <cstdint>
#include <vector>

#include "core/cortex/kernels/dense.h"
#include "core/cortex/sheet.h"

namespace ventral {

// What an area does along a clip, frame by frame.
template <typename T>
using Recording = std::vector<Sheet<T>>;

struct TraceOptions {
  float eta = 0.6F;  // How much of the trace outlasts a frame. 0 is plain Hebbian learning.
  int passes = 3;    // Over the clips. With 0 the weights stay random.
};

// Learns a column of `neurons` by the trace rule, from recordings of the area below. Inputs are
// whitened first, and only the column's most active neuron feeds its trace: without that, all would
// learn the same thing. The whitening is folded into the returned weights.
DenseWeights LearnBottomUp(const std::vector<Recording<uint8_t>>& below, int neurons,
                           const TraceOptions& options, uint64_t seed);

}  // namespace ventral
