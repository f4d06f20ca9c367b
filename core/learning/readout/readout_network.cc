#include "core/learning/readout/readout_network.h"

namespace ventral {
namespace {

// The loss's gradient with respect to the unit-length cells of a batch.
Matrix ContrastGradient(const Matrix& cells) {
  const Eigen::Index pairs = cells.rows() / 2;
  const Matrix stored = cells.topRows(pairs);
  const Matrix seen = cells.bottomRows(pairs);
  Matrix pull = TimesTransposed(stored / kTemperature, seen);
  Row column_sums = Row::Zero(pairs);
  for (auto row : pull.rowwise()) {
    row = row.array().exp();
    column_sums += row;
  }
  const Row column_shares = column_sums.cwiseInverse();
  for (auto row : pull.rowwise()) row.array() *= column_shares.array() + 1 / row.sum();
  pull.diagonal().array() -= 2;
  Matrix gradient(cells.rows(), cells.cols());
  gradient << Times(pull, seen), TransposedTimes(pull, stored);
  return gradient / pairs;
}

}  // namespace

Matrix HiddenResponses(const ReadoutNetwork& network, const Matrix& inputs) {
  Matrix hidden = TimesTransposed(inputs, network[kHidden]);
  hidden = (hidden.rowwise() + network[kHiddenBias].row(0)).cwiseMax(0.0F);
  return hidden;
}

ReadoutNetwork ScaledLossGradient(const ReadoutNetwork& network, const Matrix& inputs) {
  const Matrix hidden = HiddenResponses(network, inputs);
  Matrix cells = TimesTransposed(hidden, network[kOutput]).rowwise() + network[kOutputBias].row(0);
  const Eigen::VectorXf shrink = (cells.rowwise().squaredNorm().array() + 1e-9F).rsqrt();
  cells = shrink.asDiagonal() * cells;
  Matrix at_output = ContrastGradient(cells);
  const Eigen::VectorXf along = at_output.cwiseProduct(cells).rowwise().sum();
  at_output = shrink.asDiagonal() * (at_output - along.asDiagonal() * cells);
  Matrix at_hidden = Times(at_output, network[kOutput]);
  at_hidden.array() *= (hidden.array() * 1e9F).min(1.0F);  // 1 where the neuron is active.
  const Matrix ones = Matrix::Ones(1, inputs.rows());
  return {TransposedTimes(at_hidden, inputs), Times(ones, at_hidden),
          TransposedTimes(at_output, hidden), Times(ones, at_output)};
}

}  // namespace ventral
