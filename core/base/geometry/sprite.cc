#include "core/base/geometry/sprite.h"

#include <opencv2/core.hpp>

namespace ventral {
namespace {

cv::Mat Premultiply(const CutOut& cut_out) {
  cv::Mat_<cv::Vec4b> bgra(cut_out.bgr.size());
  for (int y = 0; y < bgra.rows; ++y) {
    const auto* color = cut_out.bgr.ptr<cv::Vec3b>(y);
    const uint8_t* alpha = cut_out.mask.ptr(y);
    for (int x = 0; x < bgra.cols; ++x) {
      for (int c = 0; c < 3; ++c) bgra(y, x)[c] = color[x][c] * alpha[x] / 255;
      bgra(y, x)[3] = alpha[x];
    }
  }
  return bgra;
}

}  // namespace

Sprite::Sprite(const CutOut& cut_out) : picture_(Premultiply(cut_out)) {}

cv::Size2f Sprite::extent() const {
  const cv::Size2f size = picture_.size();
  return size / std::max(size.width, size.height);
}

cv::Mat Sprite::Draw(const Pose& pose, cv::Size size) const {
  const cv::Size2f own = picture_.size();
  const Pose to_pixels =
      Pose::Similar(std::max(own.width, own.height), 0, {own.width / 2, own.height / 2});
  return picture_.Sample(to_pixels * pose.Inverse(), size, cv::BORDER_CONSTANT);
}

void Overlay(const cv::Mat& bgra, cv::Mat bgr) {
  for (int y = 0; y < bgr.rows; ++y) {
    const auto* over = bgra.ptr<cv::Vec4b>(y);
    auto* under = bgr.ptr<cv::Vec3b>(y);
    for (int x = 0; x < bgr.cols; ++x) {
      const int through = 255 - over[x][3];
      for (int c = 0; c < 3; ++c) {
        under[x][c] = std::min(255, over[x][c] + under[x][c] * through / 255);
      }
    }
  }
}

}  // namespace ventral
