#include "core/recognition/views/backdrop.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace ventral {

cv::Mat GenerateBackdrop(cv::Size size, uint64_t seed) {
  constexpr int kPixelsPerShape = 500;
  constexpr double kSmallestShape = 5;  // Pixels.
  cv::RNG random(seed * 0x9E3779B97F4A7C15ULL + 1);
  const double level = random.uniform(30.0, 220.0);
  const auto color = [&] {
    const double gray = std::clamp(level + random.gaussian(55), 10.0, 245.0);
    const double warmth = 0.08 + random.gaussian(0.14);
    const double green = random.gaussian(0.05);
    return cv::Scalar(gray * (1 - warmth), gray * (1 + green), gray * (1 + warmth));
  };

  cv::Mat backdrop(size, CV_8UC3, color());
  const int shapes = 4 + size.area() / kPixelsPerShape;
  const double largest = std::max(size.width, size.height);
  for (int i = 0; i < shapes; ++i) {
    // Large shapes first, and as many of each size as cover the same area.
    const double extent = std::max(kSmallestShape, largest / std::sqrt(1.0 + i));
    cv::RotatedRect shape;
    shape.center.x = random.uniform(0, size.width);
    shape.center.y = random.uniform(0, size.height);
    shape.size.width = extent * random.uniform(0.3, 1.2);
    shape.size.height = extent * random.uniform(0.05, 0.7);
    shape.angle = i % 2 == 0 ? 90 * random.uniform(0, 2) : random.uniform(0, 180);
    if (i % 5 == 4) {
      cv::ellipse(backdrop, shape, color(), cv::FILLED);
    } else {
      std::array<cv::Point2f, 4> corners;
      shape.points(corners.data());
      cv::fillConvexPoly(backdrop, std::vector<cv::Point>(corners.begin(), corners.end()), color());
    }
  }
  cv::GaussianBlur(backdrop, backdrop, {5, 5}, 0.9);
  return backdrop;
}

}  // namespace ventral
