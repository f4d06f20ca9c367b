#include "core/recognition/views/colors.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace ventral {

cv::Vec3f LogColor(const cv::Vec3f& bgr) {
  constexpr float kBlackLevel = 16;  // Below it, a camera's colors are mostly noise.
  const float blue = std::log(bgr[0] + kBlackLevel);
  const float green = std::log(bgr[1] + kBlackLevel);
  const float red = std::log(bgr[2] + kBlackLevel);
  return {(blue + green + red) / 3, (red - blue) / 2, (2 * green - red - blue) / 3};
}

bool IsColorless(const ImagePyramid& picture) {
  // In log color. It is above what JPEG and noise add to a gray frame, and below a small colored
  // object on a gray wall.
  constexpr float kFaintColor = 0.04F;
  cv::Mat_<cv::Vec3f> colors = picture.Resize({24, 24});
  for (cv::Vec3f& color : colors) color = LogColor(color);
  const cv::Scalar tint = cv::mean(colors);  // Infrared often has one.
  return std::all_of(colors.begin(), colors.end(), [&](const cv::Vec3f& color) {
    return std::hypot(color[1] - tint[1], color[2] - tint[2]) < kFaintColor;
  });
}

cv::Mat WithoutColor(const cv::Mat& bgr) {
  cv::Mat gray;
  cv::cvtColor(bgr, gray, cv::COLOR_BGR2GRAY);
  cv::cvtColor(gray, gray, cv::COLOR_GRAY2BGR);
  return gray;
}

}  // namespace ventral
