#include "core/cortex/paper/paper.h"

#include <gtest/gtest.h>

#include <opencv2/core.hpp>

#include "tests/support/every_target.h"

namespace ventral {
namespace {

std::vector<float> RandomValues(size_t count) {
  std::vector<float> values(count);
  cv::RNG(count).fill(values, cv::RNG::UNIFORM, 0, 1);
  return values;
}

TEST(PaperSheets, HaveThePublishedSizesAndCoverTheAreaBelow) {
  EXPECT_EQ(kPaperV2.Field(0), cv::Rect(0, 0, 21, 21));
  EXPECT_EQ(kPaperV2.Field(104 * 104 - 1).br(), cv::Point(128, 128));
  EXPECT_EQ(kPaperV4.Field(0), cv::Rect(0, 0, 41, 41));
  EXPECT_EQ(kPaperV4.Field(80 * 80 - 1).br(), cv::Point(104, 104));
  EXPECT_EQ(PaperV1Energies(PaperInput(cv::Mat::zeros(30, 500, CV_8UC3))).total(), 128 * 128);
}

TEST(PaperSheets, SumTheirFieldsAsAPlainDotProductDoes) {
  constexpr SheetShape kShape{5, 21, 30, 6};
  const std::vector<float> weights = RandomValues(kShape.neurons() * kShape.inputs());
  const cv::Mat below = cv::Mat(RandomValues(30 * 30 * 6), true).reshape(6, 30);
  testing::ForEveryTarget([&] {
    const cv::Mat_<float> sums = SumFields(kShape, weights, below);
    for (int neuron = 0; neuron < kShape.neurons(); ++neuron) {
      const cv::Mat own = cv::Mat(weights).reshape(1, kShape.neurons()).row(neuron);
      ASSERT_NEAR(sums(neuron), own.dot(below(kShape.Field(neuron)).clone().reshape(1, 1)), 0.01);
    }
  });
}

TEST(PaperSheets, NormalizeByTheirNeighborsButNotByThemselves) {
  const cv::Mat_<float> energies = cv::Mat(RandomValues(32 * 32), true).reshape(1, 32);
  const PaperHorizontal horizontal{RandomValues(32 * 32 * kPaperHorizontalInputs),
                                   RandomValues(32 * 32)};
  constexpr int kNeuron = 15 * 32 + 12;
  double variance = horizontal.floors[kNeuron];
  for (int n = 0; n < kPaperHorizontalInputs; ++n) {
    if (n == kPaperHorizontalInputs / 2) continue;
    variance +=
        horizontal.weights[kNeuron * kPaperHorizontalInputs + n] * energies(5 + n / 21, 2 + n % 21);
  }
  testing::ForEveryTarget([&] {
    EXPECT_NEAR(
        NormalizeSheet(energies, horizontal).at<float>(kNeuron) * variance / energies(kNeuron), 1,
        4e-3);  // Twice the reciprocal root's error.
  });
}

}  // namespace
}  // namespace ventral
