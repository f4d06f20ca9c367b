#pragma once

#include <opencv2/core/types.hpp>

namespace ventral {

// Intersection over union.
inline double Overlap(const cv::Rect2d& a, const cv::Rect2d& b) {
  const double shared = (a & b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

}  // namespace ventral
