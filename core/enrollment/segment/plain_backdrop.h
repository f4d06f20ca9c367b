#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

namespace ventral {

// What differs from a plain backdrop.
struct OffBackdrop {
  cv::Mat1f log_odds;  // Hardly above 0 for what could be a soft shadow.
  cv::Mat mask;
};

// Nothing unless most of the picture's edge shows one plain backdrop, lit evenly or not.
std::optional<OffBackdrop> CompareWithBackdrop(const cv::Mat& picture);

}  // namespace ventral
