#include "core/enrollment/segment/color_model.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace ventral {
namespace {

// Brightness changes with shading as an object turns, and hue much less, so hue is binned finer.
constexpr int kLumaBins = 16;
constexpr int kChromaBins = 64;
constexpr int kColorBins = kLumaBins * kChromaBins * kChromaBins;

// The share of probability spread over all colors, so that an unseen color proves nothing.
constexpr double kUnseenShare = 0.05;

int ColorBin(const cv::Vec3b& bgr) {
  const int luma = (bgr[0] + 2 * bgr[1] + bgr[2]) / 4;
  const auto chroma = [&](int value) {
    return std::clamp(128 + (value - luma) * 2 / 3, 0, 255) * kChromaBins / 256;
  };
  return (chroma(bgr[0]) * kChromaBins + chroma(bgr[2])) * kLumaBins + luma * kLumaBins / 256;
}

}  // namespace

ColorCounts::ColorCounts() : counts_(kChromaBins * kChromaBins, kLumaBins, 0.0F) {}

void ColorCounts::Add(const cv::Mat& bgr, const cv::Mat& weight) {
  float* counts = counts_[0];
  for (int y = 0; y < bgr.rows; ++y) {
    const auto* colors = bgr.ptr<cv::Vec3b>(y);
    const uint8_t* weights = weight.ptr(y);
    for (int x = 0; x < bgr.cols; ++x) {
      if (weights[x] > 0) counts[ColorBin(colors[x])] += static_cast<float>(weights[x]);
    }
  }
}

cv::Mat ColorCounts::Density() const {
  constexpr double kSmoothing = 0.6;  // In bins.
  cv::Mat density;
  cv::GaussianBlur(counts_, density, {3, 1}, kSmoothing);
  cv::Mat by_chroma = density.reshape(kLumaBins, kChromaBins);
  cv::GaussianBlur(by_chroma, by_chroma, {3, 3}, kSmoothing);
  return density * ((1 - kUnseenShare) / std::max(1.0, cv::sum(density)[0])) +
         kUnseenShare / kColorBins;
}

ColorOdds::ColorOdds(const ColorCounts& object, const ColorCounts& other) {
  cv::log(object.Density() / other.Density(), log_odds_);
}

cv::Mat ColorOdds::Evidence(const cv::Mat& bgr) const {
  const float* log_odds = log_odds_[0];
  cv::Mat1f evidence(bgr.size());
  for (int y = 0; y < bgr.rows; ++y) {
    const auto* colors = bgr.ptr<cv::Vec3b>(y);
    for (int x = 0; x < bgr.cols; ++x) {
      evidence(y, x) =
          std::clamp(log_odds[ColorBin(colors[x])], -kMaxColorEvidence, kMaxColorEvidence);
    }
  }
  return evidence;
}

}  // namespace ventral
