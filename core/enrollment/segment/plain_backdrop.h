#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

namespace ventral {

// The mask of what stands before a plain backdrop, which may be unevenly lit. Returns nothing when
// the backdrop is not plain, and a blank mask when there is only backdrop.
std::optional<cv::Mat> SegmentOnPlainBackdrop(const cv::Mat& picture);

}  // namespace ventral
