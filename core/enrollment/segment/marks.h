#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

namespace ventral {

// What is known of where the object is in one picture, in that picture's pixels.
struct Marks {
  std::optional<cv::Rect> box;
  std::vector<cv::Point> points;
  cv::Mat mask;  // If not empty, the object exactly, stretched over the box.

  [[nodiscard]] bool empty() const { return !box && points.empty(); }
};

}  // namespace ventral
