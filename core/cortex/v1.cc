#include "core/cortex/v1.h"

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "core/cortex/gabor.h"

namespace ventral {
namespace {

constexpr int kFilterPixels = kV1FilterSide * kV1FilterSide;

cv::Mat Blob(double sigma) {
  const cv::Mat line = cv::getGaussianKernel(kV1FilterSide, sigma, CV_32F);
  return line * line.t();
}

// A difference of neighboring pixels under a small envelope.
cv::Mat Grain() {
  cv::Mat_<float> filter = Blob(1.0);
  for (int x = 0; x < kV1FilterSide; x += 2) filter.col(x) *= -1;
  return filter;
}

void AddFilter(const cv::Mat& filter, DenseWeights& bank) {
  const cv::Mat unit = filter / cv::norm(filter);
  const double scale = cv::norm(unit, cv::NORM_INF) / (kMaxWeight - 1);
  const cv::Mat_<float> exact = unit.reshape(1, 1) / scale;
  cv::Mat_<int8_t> rounded;
  exact.convertTo(rounded, CV_8S);
  // Rounding must leave the sum at zero, or brightness alone would excite the neuron.
  for (int sum = static_cast<int>(cv::sum(rounded)[0]); sum != 0;) {
    const int step = sum > 0 ? -1 : 1;
    cv::Point furthest;
    cv::minMaxLoc((exact - cv::Mat_<float>(rounded)) * step, nullptr, nullptr, nullptr, &furthest);
    rounded(furthest) += step;
    sum += step;
  }
  bank.weights.insert(bank.weights.end(), rounded.begin(), rounded.end());
  bank.scales.push_back(static_cast<float>(scale));
  bank.biases.push_back(0);
}

cv::Mat BorderedGray(const cv::Mat& bgr) {
  constexpr int kReach = kV1FilterSide / 2 - 1;
  cv::Mat gray;
  cv::cvtColor(bgr, gray, cv::COLOR_BGR2GRAY);
  cv::copyMakeBorder(gray, gray, kReach, kReach, kReach, kReach, cv::BORDER_REPLICATE);
  return gray;
}

}  // namespace

DenseWeights V1Filters() {
  DenseWeights bank;
  bank.inputs = kFilterPixels;
  for (const bool odd : {false, true}) {
    for (int orientation = 0; orientation < kOrientations; ++orientation) {
      AddFilter(GaborFilter(kV1FilterSide, orientation, odd ? std::numbers::pi / 2 : 0), bank);
    }
    AddFilter(odd ? Blob(0.7) - Blob(1.3) : Blob(1.3) - Blob(2.6), bank);
    AddFilter(odd ? Grain() : cv::Mat(Grain().t()), bank);
  }
  return bank;
}

V1::V1(HorizontalWeights horizontal) : filters_(V1Filters()), horizontal_(std::move(horizontal)) {}

Sheet<float> V1::Energies(const cv::Mat& bgr) const {
  Sheet<float> energies(bgr.cols / kV1Stride, bgr.rows / kV1Stride, kFormNeurons);
  FilterColumns(filters_, BorderedGray(bgr), energies);
  return energies;
}

Sheet<uint8_t> V1::SimpleCells(const cv::Mat& bgr) const {
  Sheet<float> filtered(bgr.cols / 2, bgr.rows / 2, kV1Neurons);
  FilterPlaces(filters_, BorderedGray(bgr), filtered);
  cv::Mat colors;
  cv::resize(bgr, colors, bgr.size() / 2, 0, 0, cv::INTER_AREA);
  Sheet<uint8_t> output(filtered.width(), filtered.height(), kSimpleCells);
  RespondInPhase(filtered, colors, kV1Gain, output);
  return output;
}

Sheet<uint8_t> V1::Respond(const cv::Mat& bgr) const {
  Sheet<uint8_t> output(bgr.cols / kV1Stride, bgr.rows / kV1Stride, kV1Neurons);
  Normalize(Energies(bgr), horizontal_, kV1Gain, output);
  // Two halvings, because only they have a vectorized path in OpenCV.
  cv::Mat colors;
  cv::resize(bgr, colors, bgr.size() / 2, 0, 0, cv::INTER_AREA);
  cv::resize(colors, colors, colors.size() / 2, 0, 0, cv::INTER_AREA);
  RespondToColor(colors, output);
  return output;
}

}  // namespace ventral
