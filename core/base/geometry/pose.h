#pragma once

#include <cmath>
#include <numbers>
#include <opencv2/core/types.hpp>

namespace ventral {

// An affine map. As the pose of a view it takes view units, where the view's center is 0 and its
// longest side is 1, to frame pixels, where pixel i spans i to i + 1.
struct Pose {
  cv::Matx22f linear = cv::Matx22f::eye();
  cv::Point2f offset;

  // Turns clockwise on the screen.
  static Pose Similar(float scale, float degrees, cv::Point2f offset = {}) {
    const float radians = degrees * std::numbers::pi_v<float> / 180;
    const float a = scale * std::cos(radians);
    const float b = scale * std::sin(radians);
    return {{a, -b, b, a}, offset};
  }

  cv::Point2f operator()(cv::Point2f p) const {
    return {linear(0, 0) * p.x + linear(0, 1) * p.y + offset.x,
            linear(1, 0) * p.x + linear(1, 1) * p.y + offset.y};
  }

  // This map after `first`.
  Pose operator*(const Pose& first) const { return {linear * first.linear, (*this)(first.offset)}; }

  [[nodiscard]] Pose Inverse() const {
    const cv::Matx22f adjugate(linear(1, 1), -linear(0, 1), -linear(1, 0), linear(0, 0));
    const Pose back{adjugate * (1 / Determinant()), {}};
    return {back.linear, -back(offset)};
  }

  [[nodiscard]] float Determinant() const {
    return linear(0, 0) * linear(1, 1) - linear(0, 1) * linear(1, 0);
  }

  [[nodiscard]] float Scale() const { return std::sqrt(std::abs(Determinant())); }

  [[nodiscard]] float TiltDegrees() const {
    return std::atan2(linear(1, 0) - linear(0, 1), linear(0, 0) + linear(1, 1)) * 180 /
           std::numbers::pi_v<float>;
  }

  // The nearest map that keeps shapes.
  [[nodiscard]] Pose Undistorted() const { return Similar(Scale(), TiltDegrees(), offset); }

  // 0 for a map that keeps shapes, 1 for one that flattens them to a line.
  [[nodiscard]] float Distortion() const {
    return std::hypot(linear(0, 0) - linear(1, 1), linear(0, 1) + linear(1, 0)) /
           std::hypot(linear(0, 0) + linear(1, 1), linear(1, 0) - linear(0, 1));
  }
};

}  // namespace ventral
