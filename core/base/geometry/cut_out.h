#pragma once

#include <opencv2/core/mat.hpp>

namespace ventral {

// An object's pixels, cropped to its bounding box.
struct CutOut {
  cv::Mat bgr;   // CV_8UC3.
  cv::Mat mask;  // CV_8UC1 of the same size: 255 on the object, 0 off it.
};

// A stored view's longest side, in pixels. Twice what recognition reads, for later models.
inline constexpr int kMaxViewSide = 256;

}  // namespace ventral
