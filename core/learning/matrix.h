#pragma once

#include <Eigen/Core>

#include "core/cortex/kernels/dense.h"
#include "core/learning/random.h"

namespace ventral {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using ByteMatrix = Eigen::Matrix<uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Row = Eigen::RowVectorXf;

// Products through oneDNN, which picks the processor's widest instructions at run time.
Matrix Times(const Matrix& a, const Matrix& b);
Matrix TimesTransposed(const Matrix& a, const Matrix& b);  // a * b'
Matrix TransposedTimes(const Matrix& a, const Matrix& b);  // a' * b

Matrix NormalMatrix(Eigen::Index rows, Eigen::Index columns, float deviation, Random& random);

// The value in each column that `share` of the rows lie below.
Row ColumnQuantiles(const Matrix& values, float share);

// Rounds y = weights * (x - typical_input) + biases, one row a neuron. The biases absorb the
// rounding's effect at the typical input.
DenseWeights Quantize(const Matrix& weights, const Row& biases, const Row& typical_input);

// Gradient descent with Adam's step sizes, for one matrix.
class Adam {
 public:
  void Step(const Matrix& gradient, float rate, Matrix& values);

 private:
  Matrix mean_, square_;
  int steps_ = 0;
};

// A rate that warms up and then falls to 0 as `progress` goes from 0 to 1.
float ScheduledRate(float peak, float progress);

}  // namespace ventral
