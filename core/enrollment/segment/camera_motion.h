#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

namespace ventral {

// Corners in one picture, by which the scene behind the object is found again in others.
class Landmarks {
 public:
  explicit Landmarks(const cv::Mat& bgr);

  // The homography from this picture to `other`, if one can be found. It is exactly the identity
  // when the camera stood still, and before a backdrop so plain that its motion does not show.
  [[nodiscard]] std::optional<cv::Matx33d> Locate(const cv::Mat& other) const;

 private:
  [[nodiscard]] std::optional<cv::Matx33d> FitCorners(const cv::Mat& other) const;

  cv::Mat bgr_;
  cv::Mat gray_;
  std::vector<cv::Point2f> corners_;
};

// `other` as it would look from where `reference` was taken, at the same exposure. `motion` leads
// from `reference` to `other`. What `other` does not show is copied from `reference`.
cv::Mat AlignTo(const cv::Mat& reference, const cv::Mat& other, const cv::Matx33d& motion);

// How far the motion carries the middle of a picture, as a share of its longest side.
double Travel(const cv::Matx33d& motion, cv::Size size);

}  // namespace ventral
