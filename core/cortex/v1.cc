#include "core/cortex/v1.h"

#include <cmath>
#include <cstring>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "core/cortex/gabor.h"
#include "core/cortex/kernels/batches.h"

namespace ventral {
namespace {

constexpr int kFilterPixels = kV1FilterSide * kV1FilterSide;
constexpr int kPlacesPerColumn = 4;  // 2 x 2, two pixels apart.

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

V1::V1(HorizontalWeights horizontal)
    : filters_(V1Filters(), kBatchStep * kPlacesPerColumn, kBatchColumns * kPlacesPerColumn),
      horizontal_(std::move(horizontal)) {}

void V1::Filter(const cv::Mat& bgr, const auto& take) const {
  constexpr int kReach = kV1FilterSide / 2 - 1;
  cv::Mat gray;
  cv::cvtColor(bgr, gray, cv::COLOR_BGR2GRAY);
  cv::copyMakeBorder(gray, gray, kReach, kReach, kReach, kReach, cv::BORDER_REPLICATE);
  const size_t pitch = gray.step;

  alignas(64)
      std::array<std::array<uint8_t, kFilterPixels>, size_t{kBatchColumns} * kPlacesPerColumn>
          fields;
  alignas(64) std::array<std::array<float, kV1Neurons>, fields.size()> responses;
  ForEachBatch(
      bgr.cols / kV1Stride, bgr.rows / kV1Stride,
      [&](int slot, int x, int y) {
        const uint8_t* corner = gray.ptr(y * kV1Stride, x * kV1Stride);
#pragma GCC unroll 4
        for (size_t place = 0; place < kPlacesPerColumn; ++place) {
#pragma GCC unroll 8
          for (size_t row = 0; row < kV1FilterSide; ++row) {
            std::memcpy(&fields[size_t{kPlacesPerColumn} * slot + place][row * kV1FilterSide],
                        corner + (place / 2 * 2 + row) * pitch + place % 2 * 2, kV1FilterSide);
          }
        }
      },
      [&](int size) {
        filters_.Apply(fields[0].data(), size * kPlacesPerColumn, responses[0].data());
      },
      [&](size_t slot, int x, int y, int count) {
        take(responses[slot * kPlacesPerColumn].data(), x, y, count);
      });
}

Sheet<float> V1::Energies(const cv::Mat& bgr) const {
  Sheet<float> energies(bgr.cols / kV1Stride, bgr.rows / kV1Stride, kFormNeurons);
  Filter(bgr, [&](const float* responses, int x, int y, int count) {
    PoolQuadrature(responses, count, kPlacesPerColumn, energies.At(x, y));
  });
  return energies;
}

Sheet<uint8_t> V1::SimpleCells(const cv::Mat& bgr) const {
  Sheet<float> filtered(bgr.cols / 2, bgr.rows / 2, kV1Neurons);
  Filter(bgr, [&](const float* responses, int x, int y, int count) {
    constexpr size_t kPair = size_t{2} * kV1Neurons;
    for (int i = 0; i < 2 * count; ++i, responses += kPair) {
      std::memcpy(filtered.At(2 * (x + i / 2), 2 * y + i % 2), responses, kPair * sizeof(float));
    }
  });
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
