#include "core/learning/verifier/verifier_learning.h"

#include "core/base/error.h"
#include "core/learning/matrix.h"

namespace ventral {
namespace {

constexpr int kHiddenUnits = 12;
constexpr int kFitSteps = 800;
constexpr float kFitRate = 0.03F;
// Real scenes differ from generated ones, and a nearly linear fit carries over best.
constexpr float kLinearPenalty = 1e-2F;
constexpr float kHiddenPenalty = 6e-3F;

// Weights for standardized measurements, as weights for raw ones.
std::vector<float> Unstandardize(Matrix weights, const Row& mean, const Row& spread) {
  auto slopes = weights.leftCols(mean.size());
  slopes.array().rowwise() /= spread.array();
  weights.rightCols(1) -= TimesTransposed(slopes, mean);
  return {weights.data(), weights.data() + weights.size()};
}

}  // namespace

VerifierWeights LearnVerifier(const std::vector<Outcome>& outcomes, uint64_t seed) {
  if (outcomes.empty()) {
    throw Error(Error::Code::kFailedPrecondition, "nothing was recognized to calibrate on");
  }
  const Eigen::Index count = std::ssize(outcomes);
  const Eigen::Index size = std::ssize(outcomes[0].measurements);
  Matrix inputs = Matrix::Ones(count, size + 1);
  Matrix truth(count, 1);
  Matrix shares(count, 1);
  for (Eigen::Index i = 0; i < count; ++i) {
    std::ranges::copy(outcomes[i].measurements, inputs.row(i).data());
    truth(i) = outcomes[i].right ? 1 : 0;
    shares(i) = outcomes[i].weight;
  }
  shares /= shares.sum();
  auto measurements = inputs.leftCols(size);
  const Row mean = measurements.colwise().mean();
  measurements.rowwise() -= mean;
  const Row spread = (measurements.colwise().squaredNorm().array() / count + 1e-4F).sqrt();
  measurements.array().rowwise() /= spread.array();

  Random random(seed);
  Matrix linear = Matrix::Zero(1, size + 1);
  Matrix hidden = NormalMatrix(kHiddenUnits, size + 1, 0.1F, random);
  Matrix output = NormalMatrix(1, kHiddenUnits, 0.1F, random);
  std::array<Adam, 3> adams;
  for (int step = 0; step < kFitSteps; ++step) {
    const Matrix units = TimesTransposed(inputs, hidden).cwiseMax(0.0F);
    const Matrix log_odds = TimesTransposed(inputs, linear) + TimesTransposed(units, output);
    const Matrix error =
        ((1 + (-log_odds.array()).exp()).inverse() - truth.array()) * shares.array();
    const Matrix at_units = (units.array() > 0).select(Times(error, output), 0);
    Matrix shrink = kLinearPenalty * linear;
    shrink(size) = 0;
    const float rate = ScheduledRate(kFitRate, (step + 0.5F) / kFitSteps);
    adams[0].Step(TransposedTimes(error, inputs) + shrink, rate, linear);
    adams[1].Step(TransposedTimes(at_units, inputs) + kHiddenPenalty * hidden, rate, hidden);
    adams[2].Step(TransposedTimes(error, units) + kHiddenPenalty * output, rate, output);
  }
  VerifierWeights verifier{Unstandardize(hidden, mean, spread),
                           Unstandardize(linear, mean, spread)};
  verifier.output.insert(verifier.output.end(), output.data(), output.data() + output.size());
  return verifier;
}

Verifiers LearnVerifiers(const Outcomes& outcomes, uint64_t seed) {
  const auto& [coarse, it, fine] = outcomes.looks;
  return {LearnVerifier(coarse, seed), LearnVerifier(it, seed), LearnVerifier(fine, seed),
          LearnVerifier(outcomes.rankings, seed)};
}

}  // namespace ventral
