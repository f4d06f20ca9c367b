#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/pose.h"

namespace ventral {

// A view's shape, in view units.
struct Silhouette {
  std::vector<cv::Point2f> hull;

  // The hull and its bounding box in a pose.
  [[nodiscard]] std::vector<cv::Point2f> Hull(const Pose& pose) const;
  [[nodiscard]] cv::Rect2f Box(const Pose& pose) const;

  static void Fields(auto& self, auto& visit) { visit(self.hull); }
};

// Throws Error for a mask with nothing in it.
Silhouette TraceSilhouette(const cv::Mat& mask);

}  // namespace ventral
