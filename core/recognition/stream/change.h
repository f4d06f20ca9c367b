#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/image_pyramid.h"

namespace ventral {

// Where a frame differs from the earlier ones of its source by more than a camera's noise.
class Change {
 public:
  // Samples a picture whose finest search level has `cells`.
  static cv::Mat Thumbnail(const ImagePyramid& picture, cv::Size cells);

  // `reference` is the thumbnail of a frame of this size, or the last change's reference().
  Change(const ImagePyramid& picture, const cv::Mat& reference);

  [[nodiscard]] bool empty() const { return regions_.empty(); }

  // In the frame's pixels.
  [[nodiscard]] cv::Rect2f Bounds() const;

  // The cells that it touches in a grid over the frame, with a `margin` of cells. None overlap.
  [[nodiscard]] std::vector<cv::Rect> Cells(cv::Size grid, int margin) const;

  // How much of a box in the frame it covers, from 0 to 1.
  [[nodiscard]] float ShareOf(const cv::Rect2f& box) const;

  // Renewed only where it changed, so that a slow drift adds up until it is noticed.
  [[nodiscard]] const cv::Mat& reference() const { return reference_; }

 private:
  [[nodiscard]] cv::Rect2f InFrame(const cv::Rect& samples) const;

  cv::Size frame_;
  cv::Mat reference_;
  std::vector<cv::Rect> regions_;  // In the reference. None overlap.
};

}  // namespace ventral
