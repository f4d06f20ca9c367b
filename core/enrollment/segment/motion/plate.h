#pragma once

#include <opencv2/core/mat.hpp>

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// The scene without the object, as a fixed camera sees it.
class Plate {
 public:
  // Takes each pixel from the pictures in which its mask leaves it uncovered.
  Plate(const Pictures& pictures, const Masks& masks);

  // CV_32FC1: log odds that something stands before the plate; 0 where the plate was never seen.
  [[nodiscard]] cv::Mat Evidence(const cv::Mat& bgr) const;

  // The pixels that differ from the plate by more than noise explains.
  [[nodiscard]] cv::Mat Changed(const cv::Mat& bgr) const;

  [[nodiscard]] cv::Mat colors() const { return colors_; }

  // The pixels that were uncovered often enough to be known.
  [[nodiscard]] cv::Mat known() const { return trust_ > 0; }

 private:
  cv::Mat3b colors_;
  cv::Mat1f trust_;      // 0 to 1.
  cv::Mat1b tolerance_;  // The difference in levels that noise and slight shake reach.
};

// Whether `seen` could be `lit` in a soft shadow: somewhat darker, and of the same hue.
bool CouldBeShadow(const cv::Vec3b& seen, const cv::Vec3b& lit);

}  // namespace ventral
