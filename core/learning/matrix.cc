#include "core/learning/matrix.h"

#include <algorithm>
#include <cmath>

#include "core/base/numeric/quantile.h"
#include "core/cortex/kernels/matrix_product.h"

namespace ventral {

Matrix Times(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows(), b.cols());
  MultiplyMatrices(a.data(), false, b.data(), false, c.data(), c.rows(), c.cols(), a.cols());
  return c;
}

Matrix TimesTransposed(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows(), b.rows());
  MultiplyMatrices(a.data(), false, b.data(), true, c.data(), c.rows(), c.cols(), a.cols());
  return c;
}

Matrix TransposedTimes(const Matrix& a, const Matrix& b) {
  Matrix c(a.cols(), b.cols());
  MultiplyMatrices(a.data(), true, b.data(), false, c.data(), c.rows(), c.cols(), a.rows());
  return c;
}

Matrix NormalMatrix(Eigen::Index rows, Eigen::Index columns, float deviation, Random& random) {
  Matrix values(rows, columns);
  std::generate_n(values.data(), values.size(), [&] { return random.Normal(deviation); });
  return values;
}

Row ColumnQuantiles(const Matrix& values, float share) {
  Row quantiles(values.cols());
  for (Eigen::Index i = 0; i < values.cols(); ++i) {
    quantiles[i] = Quantile(std::vector(values.col(i).begin(), values.col(i).end()), share);
  }
  return quantiles;
}

DenseWeights Quantize(const Matrix& weights, const Row& biases, const Row& typical_input) {
  DenseWeights dense;
  dense.inputs = static_cast<int>(weights.cols());
  for (Eigen::Index neuron = 0; neuron < weights.rows(); ++neuron) {
    const float scale = std::max(1e-9F, weights.row(neuron).cwiseAbs().maxCoeff() / kMaxWeight);
    const Row rounded = (weights.row(neuron) / scale).array().round();
    for (const float weight : rounded) dense.weights.push_back(static_cast<int8_t>(weight));
    dense.scales.push_back(scale);
    dense.biases.push_back(biases[neuron] - scale * rounded.dot(typical_input));
  }
  return dense;
}

void Adam::Step(const Matrix& gradient, float rate, Matrix& values) {
  constexpr float kMeanDecay = 0.9F;
  constexpr float kSquareDecay = 0.99F;
  if (steps_++ == 0) mean_ = square_ = Matrix::Zero(values.rows(), values.cols());
  mean_ = kMeanDecay * mean_ + (1 - kMeanDecay) * gradient;
  square_ = kSquareDecay * square_ + (1 - kSquareDecay) * gradient.cwiseAbs2();
  const auto warmed = [&](float decay) { return 1 - std::pow(decay, static_cast<float>(steps_)); };
  values.array() -= rate * std::sqrt(warmed(kSquareDecay)) / warmed(kMeanDecay) * mean_.array() /
                    (square_.array() + 1e-16F).sqrt();
}

float ScheduledRate(float peak, float progress) {
  constexpr float kWarmUp = 0.03F;
  return peak * std::min(progress / kWarmUp, (1 - progress) / (1 - kWarmUp));
}

}  // namespace ventral
