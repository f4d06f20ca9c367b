#pragma once

#include <opencv2/core/mat.hpp>

#include "core/cortex/kernels/v1_filters.h"
#include "core/cortex/sheet.h"

namespace ventral {

inline constexpr float kV1Gain = 64;  // Output steps for a response of 1; clips at R = 16.

// V1's fixed filters: for each form neuron an even one, then for each an odd one. The first six
// neurons are the Gabor pairs; the last two answer to spots and to fine grain.
DenseWeights V1Filters();

// The first area. Takes BGR pictures whose sides are multiples of kV1Stride. Thread-safe.
class V1 {
 public:
  explicit V1(HorizontalWeights horizontal);

  // L^2 of the form neurons: the filters' energy at every second pixel, summed over each column.
  [[nodiscard]] Sheet<float> Energies(const cv::Mat& bgr) const;

  [[nodiscard]] Sheet<uint8_t> Respond(const cv::Mat& bgr) const;

  // What IT reads: the same filters before their phase is pooled away, at every second pixel.
  [[nodiscard]] Sheet<uint8_t> SimpleCells(const cv::Mat& bgr) const;

 private:
  Dense filters_;
  HorizontalWeights horizontal_;
};

}  // namespace ventral
