#include "core/enrollment/segment/color_odds.h"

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

// The probability of each color, smoothed over similar ones and never 0.
cv::Mat ColorDensity(const cv::Mat1i& bins, const cv::Mat1b& weights) {
  constexpr double kSmoothing = 0.6;  // In bins.
  cv::Mat1f density(kChromaBins * kChromaBins, kLumaBins, 0.0F);
  for (int i = 0; i < bins.size().area(); ++i) density(bins(i)) += weights(i);
  cv::GaussianBlur(density, density, {3, 1}, kSmoothing);
  cv::Mat by_chroma = density.cv::Mat::reshape(kLumaBins, kChromaBins);
  cv::GaussianBlur(by_chroma, by_chroma, {3, 3}, kSmoothing);
  return density * ((1 - kUnseenShare) / std::max(1.0, cv::sum(density)[0])) +
         kUnseenShare / kColorBins;
}

}  // namespace

cv::Mat ColorOdds(const cv::Mat& bgr, const cv::Mat& object, const cv::Mat& other) {
  // Neighboring pixels are not independent witnesses, so no color is trusted beyond 20 to 1.
  constexpr float kMost = 3;
  cv::Mat1i bins(bgr.size());
  std::transform(bgr.begin<cv::Vec3b>(), bgr.end<cv::Vec3b>(), bins[0], ColorBin);
  cv::Mat1f log_odds;
  cv::log(ColorDensity(bins, object) / ColorDensity(bins, other), log_odds);
  cv::Mat1f evidence(bgr.size());
  for (int i = 0; i < bins.size().area(); ++i)
    evidence(i) = std::clamp(log_odds(bins(i)), -kMost, kMost);
  return evidence;
}

}  // namespace ventral
