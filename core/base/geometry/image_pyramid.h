#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/pose.h"

namespace ventral {

// A picture that can be sampled at any scale and tilt without aliasing. It shares the pixels that
// it is given.
class ImagePyramid {
 public:
  explicit ImagePyramid(const cv::Mat& picture);

  [[nodiscard]] const cv::Mat& picture() const { return halvings_.front(); }
  [[nodiscard]] cv::Size size() const { return picture().size(); }

  // The whole picture at another size.
  [[nodiscard]] cv::Mat Resize(cv::Size size) const;
  // Only a `part` of that.
  [[nodiscard]] cv::Mat Resize(cv::Size size, const cv::Rect& part) const;

  // A patch, where `to_picture` takes pixels counted from the patch's center to the picture's.
  // `border` is OpenCV's rule for what lies outside.
  [[nodiscard]] cv::Mat Sample(const Pose& to_picture, cv::Size size,
                               int border = cv::BORDER_REPLICATE) const;

 private:
  [[nodiscard]] const cv::Mat& SourceFor(float reduction) const;

  std::vector<cv::Mat> halvings_;
};

}  // namespace ventral
