#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/pose.h"

namespace ventral {

// A view's shape, in view units.
struct Silhouette {
  std::vector<cv::Point2f> hull;
  std::vector<cv::Point2f> outline;  // The hull, for a view in several pieces.
  float width = 0, height = 0;       // Of the whole view.

  // The hull and its bounding box in a pose.
  [[nodiscard]] std::vector<cv::Point2f> Hull(const Pose& pose) const;
  [[nodiscard]] cv::Rect2f Box(const Pose& pose) const;
  // The part of the outline that lies in a picture of this size.
  [[nodiscard]] std::vector<cv::Point2f> Outline(const Pose& pose, cv::Size picture) const;

  static void Fields(auto& self, auto& visit) {
    visit(self.hull, self.outline, self.width, self.height);
  }
};

// Throws Error for a mask with nothing in it.
Silhouette TraceSilhouette(const cv::Mat& mask);

}  // namespace ventral
