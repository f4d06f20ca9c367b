#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace ventral {

struct Surface {
  std::vector<cv::Point2f> points;  // In the frame, evenly spread.
  std::vector<float> depths;
};

// The visible surface of the object in `outline`, or nothing if too little of it is measured.
// `length` and `breadth` are its sides at a depth of 1.
Surface FindSurface(const std::vector<cv::Point2f>& outline, cv::Size frame, const cv::Mat1f& depth,
                    float length, float breadth);

}  // namespace ventral
