#pragma once

#include <functional>

#include "core/cortex/kernels/dense.h"
#include "core/enrollment/patches/rows.h"

namespace ventral {

// A linear layer in 8 bits, for inputs whose range is not known beforehand. Thread-safe.
class Linear {
 public:
  // `layer` has a row for each output: its weights, and then its bias.
  explicit Linear(const cv::Mat1f& layer);

  // Calls take(outputs, rows) for each kDinoBatch rows.
  void Apply(const ByteRows& inputs, const std::function<void(cv::Mat1f&, cv::Range)>& take) const;

 private:
  Dense dense_;
  cv::Mat1f sums_, biases_;
};

}  // namespace ventral
