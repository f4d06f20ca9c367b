#include "core/cortex/gabor.h"

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

namespace ventral {

cv::Mat GaborFilter(int side, int orientation, double phase) {
  // In pixels: a little over one period fits the receptive field.
  constexpr double kLambda = 5.6;
  constexpr double kSigma = 2;
  constexpr double kGamma = 0.8;
  const double theta = orientation * std::numbers::pi / kOrientations;
  const double center = (side - 1) / 2.0;
  cv::Mat_<float> envelope(side, side);
  cv::Mat_<float> wave(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double u = (x - center) * std::cos(theta) + (y - center) * std::sin(theta);
      const double v = (y - center) * std::cos(theta) - (x - center) * std::sin(theta);
      envelope(y, x) = std::exp(-(u * u + kGamma * kGamma * v * v) / (2 * kSigma * kSigma));
      wave(y, x) = std::cos(2 * std::numbers::pi * u / kLambda - phase);
    }
  }
  const cv::Mat filter = envelope.mul(wave - envelope.dot(wave) / cv::sum(envelope)[0]);
  return filter / cv::norm(filter);
}

}  // namespace ventral
