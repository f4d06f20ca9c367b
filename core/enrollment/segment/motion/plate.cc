#include "core/enrollment/segment/motion/plate.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/base/numeric/quantile.h"

namespace ventral {
namespace {

constexpr int kLeastTolerance = 5;      // Levels that video compression alone changes.
constexpr int kNoiseMultiple = 3;       // Of the median difference from the plate.
constexpr double kShakePixels = 0.15;   // Of the local contrast: an edge that is slightly off.
constexpr float kMatchEvidence = -2.5;  // For a pixel exactly like the plate.
constexpr float kChangeEvidence = 3;    // For one far from it.
constexpr float kShadowEvidence = 0.4;  // Leaves a possible shadow to color and edges.
constexpr float kSightingsToTrust = 3;

// Orders colors by brightness, so that a median is one that was really seen.
uint32_t PackByBrightness(const cv::Vec3b& bgr) {
  const uint32_t brightness = (bgr[0] + 2 * bgr[1] + bgr[2]) / 4;
  return brightness << 24 | bgr[2] << 16 | bgr[1] << 8 | bgr[0];
}

cv::Vec3b UnpackColor(uint32_t packed) {
  return {static_cast<uint8_t>(packed), static_cast<uint8_t>(packed >> 8),
          static_cast<uint8_t>(packed >> 16)};
}

}  // namespace

bool CouldBeShadow(const cv::Vec3b& seen, const cv::Vec3b& lit) {
  constexpr float kDeepestShadow = 0.55;  // Of the light.
  constexpr float kHueTolerance = 0.07;   // Radians between the two colors.
  const cv::Vec3f a = seen;
  const cv::Vec3f b = lit;
  const float along = a.dot(b);
  const float lit_power = b.dot(b);
  return along < lit_power && along > kDeepestShadow * lit_power &&
         along * along > (1 - kHueTolerance * kHueTolerance) * a.dot(a) * lit_power;
}

Plate::Plate(const Pictures& pictures, const Masks& masks)
    : colors_(pictures.front().clone()), trust_(colors_.size(), 0.0F) {
  std::vector<uint32_t> seen;
  for (int y = 0; y < colors_.rows; ++y) {
    for (int x = 0; x < colors_.cols; ++x) {
      seen.clear();
      for (size_t i = 0; i < pictures.size(); ++i) {
        if (masks[i].ptr(y)[x] == 0)
          seen.push_back(PackByBrightness(pictures[i].at<cv::Vec3b>(y, x)));
      }
      if (seen.empty()) continue;
      const auto median = seen.begin() + std::ssize(seen) / 2;
      std::ranges::nth_element(seen, median);
      colors_(y, x) = UnpackColor(*median);
      trust_(y, x) = std::min(1.0F, static_cast<float>(seen.size()) / kSightingsToTrust);
    }
  }
  std::vector<int> noise;
  for (const cv::Mat& picture : pictures) {
    noise.push_back(MedianLevel(ColorDifference(picture, colors_)));
  }
  const int floor = std::max(kLeastTolerance, kNoiseMultiple * Median(noise));
  LocalContrast(colors_).convertTo(tolerance_, CV_8U, kShakePixels, floor);
}

cv::Mat Plate::Evidence(const cv::Mat& bgr) const {
  const cv::Mat1b difference = ColorDifference(bgr, colors_);
  cv::Mat1f evidence(bgr.size());
  for (int y = 0; y < bgr.rows; ++y) {
    for (int x = 0; x < bgr.cols; ++x) {
      const float excess =
          static_cast<float>(difference(y, x)) / static_cast<float>(tolerance_(y, x));
      const bool shadow = excess > 1 && CouldBeShadow(bgr.at<cv::Vec3b>(y, x), colors_(y, x));
      evidence(y, x) = trust_(y, x) * std::min(kMatchEvidence * (1 - excess),
                                               shadow ? kShadowEvidence : kChangeEvidence);
    }
  }
  return evidence;
}

cv::Mat Plate::Changed(const cv::Mat& bgr) const {
  return ColorDifference(bgr, colors_) > tolerance_;
}

}  // namespace ventral
