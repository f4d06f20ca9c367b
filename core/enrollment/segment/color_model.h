#pragma once

#include <opencv2/core/mat.hpp>

namespace ventral {

// How often each color occurs in some parts of some pictures.
class ColorCounts {
 public:
  ColorCounts();

  // Counts each pixel by its `weight`, which is CV_8UC1, so a mask will do.
  void Add(const cv::Mat& bgr, const cv::Mat& weight);

  // The probability of each color, smoothed over similar ones and never 0.
  [[nodiscard]] cv::Mat Density() const;

 private:
  cv::Mat1f counts_;
};

// Tells an object from its surroundings by color alone.
class ColorOdds {
 public:
  ColorOdds(const ColorCounts& object, const ColorCounts& other);

  // CV_32FC1: log p(color | object) - log p(color | other), limited to +-kMaxColorEvidence.
  [[nodiscard]] cv::Mat Evidence(const cv::Mat& bgr) const;

 private:
  cv::Mat1f log_odds_;
};

// Neighboring pixels are not independent witnesses, so no color is trusted beyond 20 to 1.
inline constexpr float kMaxColorEvidence = 3;

}  // namespace ventral
