#pragma once

#include <nlohmann/json_fwd.hpp>
#include <opencv2/core/mat.hpp>

namespace ventral {

// An annotation's `segmentation` (polygons, or run lengths as a list or a string), drawn over its
// box, and reduced where that is large. Empty if it says no more than the box does.
cv::Mat DrawCocoMask(const nlohmann::json& segmentation, cv::Rect box);

}  // namespace ventral
