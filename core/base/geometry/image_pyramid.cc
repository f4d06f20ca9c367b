#include "core/base/geometry/image_pyramid.h"

#include <opencv2/imgproc.hpp>

#include "core/base/geometry/warp.h"

namespace ventral {

ImagePyramid::ImagePyramid(const cv::Mat& picture) : halvings_{picture} {
  constexpr int kSmallestSide = 16;
  while (std::min(halvings_.back().cols, halvings_.back().rows) >= 2 * kSmallestSide) {
    cv::Mat half;
    // At a factor of two this averages each 2 x 2 block.
    cv::resize(halvings_.back(), half, halvings_.back().size() / 2, 0, 0, cv::INTER_LINEAR);
    halvings_.push_back(half);
  }
}

const cv::Mat& ImagePyramid::SourceFor(float reduction) const {
  constexpr float kMostReduction = 1.8F;  // Beyond this, bilinear sampling skips pixels.
  size_t level = 0;
  for (; reduction > kMostReduction && level + 1 < halvings_.size(); ++level) reduction /= 2;
  return halvings_[level];
}

cv::Mat ImagePyramid::Resize(cv::Size size) const {
  cv::Mat resized;
  cv::resize(SourceFor(static_cast<float>(this->size().width) / size.width), resized, size, 0, 0,
             cv::INTER_LINEAR);
  return resized;
}

cv::Mat ImagePyramid::Resize(cv::Size size, const cv::Rect& part) const {
  const Pose enlarge{{static_cast<float>(this->size().width) / size.width, 0, 0,
                      static_cast<float>(this->size().height) / size.height},
                     {}};
  return Sample(enlarge * Pose::Similar(1, 0, cv::Point2f(part.tl() + part.br()) / 2), part.size());
}

cv::Mat ImagePyramid::Sample(const Pose& to_picture, cv::Size size, int border) const {
  const cv::Mat& source = SourceFor(to_picture.Scale());
  // OpenCV puts a pixel's center, not its corner, at whole coordinates.
  const Pose from_patch =
      Pose::Similar(1, 0, {0.5F - size.width / 2.0F, 0.5F - size.height / 2.0F});
  const Pose to_source{{static_cast<float>(source.cols) / this->size().width, 0, 0,
                        static_cast<float>(source.rows) / this->size().height},
                       {-0.5F, -0.5F}};
  const Pose map = to_source * to_picture * from_patch;
  if (border == cv::BORDER_REPLICATE && source.type() == CV_8UC3 && source.cols > 1 &&
      source.rows > 1) {
    return WarpBgr(source, map, size);
  }
  const auto& [linear, offset] = map;
  cv::Mat patch;
  cv::warpAffine(
      source, patch,
      cv::Matx23f(linear(0, 0), linear(0, 1), offset.x, linear(1, 0), linear(1, 1), offset.y), size,
      cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, border);
  return patch;
}

}  // namespace ventral
