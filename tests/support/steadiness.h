#pragma once

#include <span>
#include <vector>

#include "core/cortex/cortex.h"
#include "core/learning/synthesis/clips.h"

namespace ventral {

// Pearson's, or 0 if either side is constant.
double Correlation(std::span<const float> a, std::span<const float> b);

// What the trace rule is meant to raise: the correlation of a neuron's response with its response
// two frames later, averaged over an area's neurons.
double Steadiness(const Cortex& cortex, const std::vector<Clip>& clips,
                  Sheet<uint8_t> Activity::*area);

}  // namespace ventral
