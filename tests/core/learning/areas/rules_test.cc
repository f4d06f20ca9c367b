// That each published rule does its job, on clips that it did not learn from.
#include "core/learning/areas/rules.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <opencv2/core.hpp>

#include "core/learning/areas/cortex_learning.h"
#include "tests/support/steadiness.h"

namespace ventral {
namespace {

const Progress kQuiet = [](std::string_view, double) {};

const std::vector<Clip>& UnseenClips() {
  static const std::vector<Clip> clips = FilmClips({}, 100, 99, kQuiet);
  return clips;
}

CortexWeights LearnWithEta(float eta) {
  static const std::vector<Clip> clips = FilmClips({}, 300, 1, kQuiet);
  return LearnCortex(clips, {.eta = eta, .passes = 10}, 2, kQuiet);
}

const Cortex& TracedCortex() {
  static const Cortex cortex(LearnWithEta(TraceOptions().eta));
  return cortex;
}

TEST(TraceRule, MakesResponsesSteadierAlongAClipThanHebbianLearningDoes) {
  const Cortex hebbian(LearnWithEta(0));
  for (const auto area : {&Activity::v2, &Activity::v4}) {
    const double with = Steadiness(TracedCortex(), UnseenClips(), area);
    const double without = Steadiness(hebbian, UnseenClips(), area);
    EXPECT_GT(with, without + 0.01);
    std::cout << "with the trace " << with << ", without " << without << '\n';
  }
}

// The correlation of a neuron's squared response with the mean one of the column beside it,
// averaged over the neurons.
double NeighborDependence(int neurons, const auto& respond, const auto& square) {
  std::vector<std::vector<float>> own(neurons);
  std::vector<float> beside;
  for (const Clip& clip : UnseenClips()) {
    const auto sheet = respond(clip[0]);
    for (int y = 1; y + 1 < sheet.height(); ++y) {
      for (int x = 1; x + 2 < sheet.width(); ++x) {
        beside.push_back(0);
        for (int i = 0; i < neurons; ++i) {
          own[i].push_back(square(sheet.At(x, y)[i]));
          beside.back() += square(sheet.At(x + 1, y)[i]);
        }
      }
    }
  }
  double sum = 0;
  for (const std::vector<float>& values : own) sum += Correlation(values, beside);
  return sum / neurons;
}

TEST(HorizontalWeights, LowerTheDependenceBetweenNeighborsSquaredResponses) {
  const Cortex& c = TracedCortex();
  const auto expect_lower = [](int neurons, const auto& area, const auto& input) {
    const double before = NeighborDependence(
        neurons, [&](const cv::Mat& frame) { return area.Energies(input(frame)); },
        [](float energy) { return energy; });
    const double after = NeighborDependence(
        neurons, [&](const cv::Mat& frame) { return area.Respond(input(frame)); },
        [](float root) { return root * root; });

    EXPECT_LT(std::abs(after), 0.75 * before);
    std::cout << "before " << before << ", after " << after << '\n';
  };
  expect_lower(kFormNeurons, c.v1, [](const cv::Mat& frame) { return frame; });
  expect_lower(kV2Neurons, c.v2, [&](const cv::Mat& frame) { return c.v1.Respond(frame); });
  expect_lower(kV4Neurons, c.v4, [&](const cv::Mat& frame) { return c.Respond(frame).v2; });
}

TEST(HorizontalWeights, DescentFindsWhichNeighborsPredictTheVariance) {
  const Eigen::RowVector3f truth(0.7F, 0, 0.2F);
  Eigen::RowVectorXf weights = Eigen::RowVector3f::Constant(1.0F / 3);
  float floor = 0;
  cv::RNG random(1);
  for (int step = 0; step < 5000; ++step) {
    const Eigen::RowVector3f energies{random.uniform(0.F, 2.F), random.uniform(0.F, 2.F),
                                      random.uniform(0.F, 2.F)};
    DescendHorizontal(weights, floor, energies, truth.dot(energies) + 0.5F, 1, 0.1F);
  }
  EXPECT_LT((weights - truth).norm(), 0.01);
  EXPECT_NEAR(floor, 0.5, 0.01);
}

RC_GTEST_PROP(TraceRule, KeepsWeightsWithinTheRangeOfTheirInputs,
              (const std::vector<uint8_t>& inputs)) {
  Eigen::RowVectorXf weight = Eigen::RowVectorXf::Zero(1);
  float trace = 0;
  for (const uint8_t input : inputs) {
    trace = NextTrace(trace, input % 2, 0.6F);
    ApplyTraceRule(weight, Eigen::RowVectorXf::Constant(1, input), trace, 0.5F);
    RC_ASSERT(weight[0] >= 0 && weight[0] <= 255);
  }
}

}  // namespace
}  // namespace ventral
