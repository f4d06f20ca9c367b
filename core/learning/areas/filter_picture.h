#pragma once

#include <opencv2/core/mat.hpp>

#include "core/cortex/cortex.h"

namespace ventral {

// V1's filters, and for each V2 and V4 neuron the mean of the generated patches that excite it
// most.
cv::Mat DrawFilters(const CortexWeights& weights);

}  // namespace ventral
