#include "core/enrollment/patches/linear.h"

#include <opencv2/core.hpp>

#include "core/enrollment/patches/dino.h"

namespace ventral {
namespace {

DenseWeights RoundWeights(const cv::Mat1f& weights) {
  DenseWeights dense{weights.cols, std::vector<int8_t>(weights.total()), {}, {}};
  const cv::Mat rounded(weights.size(), CV_8S, dense.weights.data());
  for (int i = 0; i < weights.rows; ++i) {
    constexpr double kTiny = 1e-12;
    dense.scales.push_back(cv::norm(weights.row(i), cv::NORM_INF) / kMaxWeight + kTiny);
    weights.row(i).convertTo(rounded.row(i), CV_8S, 1 / dense.scales[i]);
  }
  dense.biases.resize(weights.rows);
  return dense;
}

}  // namespace

Linear::Linear(const cv::Mat1f& layer)
    : dense_(RoundWeights(layer.colRange(0, layer.cols - 1))),
      biases_(layer.col(layer.cols - 1).t()) {
  const cv::Mat1b ones(kDinoBatch, layer.cols - 1, 1);
  cv::Mat1f sums(kDinoBatch, layer.rows);
  dense_.Apply(ones[0], kDinoBatch, sums[0]);
  sums_ = sums.row(0).clone();
}

void Linear::Apply(const ByteRows& inputs,
                   const std::function<void(cv::Mat1f&, cv::Range)>& take) const {
  cv::Mat1f outputs(kDinoBatch, sums_.cols);
  for (int first = 0; first < inputs.bytes.rows; first += kDinoBatch) {
    const cv::Range rows(first, first + kDinoBatch);
    dense_.Apply(inputs.bytes[first], kDinoBatch, outputs[0]);
    RestoreRows(inputs.ranges.rowRange(rows), sums_, biases_, outputs);
    take(outputs, rows);
  }
}

}  // namespace ventral
