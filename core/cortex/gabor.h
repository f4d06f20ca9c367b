#pragma once

#include <opencv2/core/mat.hpp>

namespace ventral {

inline constexpr int kOrientations = 6;  // 0, 30, ... 150 degrees.

// g = exp(-(u^2 + gamma^2 v^2) / (2 sigma^2)) * cos(2 pi u / lambda - phase), where (u, v) are the
// coordinates turned by the orientation. CV_32F, side x side, with zero mean and unit length.
cv::Mat GaborFilter(int side, int orientation, double phase);

}  // namespace ventral
