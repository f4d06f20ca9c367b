#include "core/learning/readout/readout_learning.h"

#include <gtest/gtest.h>

#include "core/learning/readout/readout_network.h"

namespace ventral {
namespace {

// In doubles, and straight from its definition.
double PlainLoss(const ReadoutNetwork& network, const Matrix& inputs) {
  const auto layer = [&](const Eigen::MatrixXd& below, ReadoutPart weights,
                         ReadoutPart bias) -> Eigen::MatrixXd {
    return (below * network[weights].cast<double>().transpose()).rowwise() +
           network[bias].cast<double>().row(0);
  };
  const Eigen::MatrixXd cells =
      layer(layer(inputs.cast<double>(), kHidden, kHiddenBias).cwiseMax(0), kOutput, kOutputBias)
          .rowwise()
          .normalized();
  const Eigen::Index pairs = cells.rows() / 2;
  const Eigen::MatrixXd odds =
      (cells.topRows(pairs) * cells.bottomRows(pairs).transpose() / kTemperature).array().exp();
  double loss = 0;
  for (Eigen::Index i = 0; i < pairs; ++i)
    loss -= std::log(odds(i, i) / odds.row(i).sum()) + std::log(odds(i, i) / odds.col(i).sum());
  return loss / pairs;
}

TEST(ReadoutLearning, TheGradientAgreesWithDifferencesOfTheLoss) {
  constexpr float kStep = 1e-4F;
  Random random(1);
  const Matrix inputs = NormalMatrix(12, 7, 1, random);
  const ReadoutNetwork network{NormalMatrix(9, 7, 0.5F, random), NormalMatrix(1, 9, 0.5F, random),
                               NormalMatrix(5, 9, 0.5F, random), NormalMatrix(1, 5, 0.5F, random)};
  const ReadoutNetwork gradient = ScaledLossGradient(network, inputs);
  for (int part = 0; part < kParts; ++part) {
    ASSERT_GT(gradient[part].norm(), 0.1);
    for (Eigen::Index i = 0; i < network[part].size(); ++i) {
      ReadoutNetwork up = network;
      ReadoutNetwork down = network;
      const double run = (up[part](i) += kStep) - (down[part](i) -= kStep);
      EXPECT_NEAR(gradient[part](i),
                  kTemperature * (PlainLoss(up, inputs) - PlainLoss(down, inputs)) / run, 1e-3)
          << part << ' ' << i;
    }
  }
}

// A readout that was not taught, or was taught the wrong way, is ruled by the disturbance.
TEST(ReadoutLearning, TeachesCellsToIgnoreWhatChangesBetweenTwins) {
  constexpr int kPairs = 4096;
  constexpr int kSteadyInputs = 32;
  Random random(1);
  const auto noise = [&] {
    return ByteMatrix::NullaryExpr(kPairs, kReadoutInputs,
                                   [&] { return static_cast<uint8_t>(random.Below(100)); })
        .eval();
  };
  CellPairs pairs{noise(), noise()};
  pairs.seen.leftCols(kSteadyInputs) = pairs.stored.leftCols(kSteadyInputs);
  const ReadoutWeights weights = LearnReadout(pairs, 60, 1, [](std::string_view, double) {});

  const DenseWeights& hidden = weights.hidden;
  const Matrix squares =
      Eigen::Map<const Eigen::Matrix<int8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>(
          hidden.weights.data(), hidden.outputs(), hidden.inputs)
          .cast<float>()
          .cwiseAbs2();
  EXPECT_GT(squares.leftCols(kSteadyInputs).mean(),
            2 * squares.rightCols(kReadoutInputs - kSteadyInputs).mean());
}

}  // namespace
}  // namespace ventral
