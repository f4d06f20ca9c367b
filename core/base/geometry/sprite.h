#pragma once

#include <opencv2/core/mat.hpp>

#include "core/base/geometry/cut_out.h"
#include "core/base/geometry/image_pyramid.h"
#include "core/base/geometry/pose.h"

namespace ventral {

// A cut-out that can be drawn in any pose.
class Sprite {
 public:
  explicit Sprite(const CutOut& cut_out);

  // Width and height in view units.
  [[nodiscard]] cv::Size2f extent() const;

  // Premultiplied BGRA of the given size. `pose` counts pixels from its center.
  [[nodiscard]] cv::Mat Draw(const Pose& pose, cv::Size size) const;

 private:
  ImagePyramid picture_;
};

// Lays premultiplied BGRA over BGR of the same size.
void Overlay(const cv::Mat& bgra, cv::Mat bgr);

}  // namespace ventral
