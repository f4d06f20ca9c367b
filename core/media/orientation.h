#pragma once

#include <opencv2/core/mat.hpp>

namespace ventral {

// Undoes an EXIF orientation, 1 to 8. Shares the pixels when they are upright already.
cv::Mat MakeUpright(const cv::Mat& stored, int orientation);

// Whether the orientation swaps width and height.
constexpr bool IsSideways(int orientation) { return orientation >= 5; }

}  // namespace ventral
