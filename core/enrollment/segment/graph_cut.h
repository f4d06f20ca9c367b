#pragma once

#include <opencv2/core/mat.hpp>

namespace ventral {

// Evidence of this size, either way, settles a pixel, which then costs the cut no time.
inline constexpr float kCertain = 1000;

// The mask M that, very nearly, maximizes
//
//   sum over p in M of evidence(p)
//     - smoothness * sum over neighbors p in M, q not in M of exp(-|bgr(p) - bgr(q)|^2 / 2v)
//
// where v is the mean of that squared difference: the mask follows the evidence, with a short
// outline that runs along the picture's edges. `evidence` is CV_32FC1, in log odds for the object.
cv::Mat CutAlongEdges(const cv::Mat& bgr, const cv::Mat& evidence, float smoothness);

}  // namespace ventral
