#pragma once

#include "core/model/weights.h"

namespace ventral {

// The shipped model, from a copy in the library. Models that have no IT take it from here, wherever
// their program runs.
Weights ShippedWeights();

}  // namespace ventral
