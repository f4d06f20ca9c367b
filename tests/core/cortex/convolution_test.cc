// Each convolution against plain loops. Integer sums are exact, so only float rounding is allowed
// for.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/cortex/gabor.h"
#include "core/recognition/views/backdrop.h"
#include "tests/support/every_target.h"
#include "tests/support/scenes.h"

namespace ventral {
namespace {

using testing::ForEveryTarget;
using testing::ShippedModel;

double PlainSum(const DenseWeights& dense, int neuron, const std::vector<uint8_t>& field) {
  int sum = 0;
  for (int i = 0; i < dense.inputs; ++i) sum += dense.weights[neuron * dense.inputs + i] * field[i];
  return 1.0 * sum * dense.scales[neuron] + dense.biases[neuron];
}

std::vector<uint8_t> PlainField(const Sheet<uint8_t>& sheet, int left, int top, int side) {
  std::vector<uint8_t> field;
  for (int y = top; y < top + side; ++y) {
    for (int x = left; x < left + side; ++x) {
      const bool inside = x >= 0 && y >= 0 && x < sheet.width() && y < sheet.height();
      for (int i = 0; i < sheet.neurons(); ++i) field.push_back(inside ? sheet.At(x, y)[i] : 0);
    }
  }
  return field;
}

// Calls check(x, y, neuron, value) for everything in a sheet.
void ForEveryValue(const auto& sheet, const auto& check) {
  for (int y = 0; y < sheet.height(); ++y) {
    for (int x = 0; x < sheet.width(); ++x) {
      for (int i = 0; i < sheet.neurons(); ++i) check(x, y, i, sheet.At(x, y)[i]);
    }
  }
}

void ExpectPlainArea(const AreaWeights& weights, int stride, const Sheet<uint8_t>& below) {
  const Area area(weights, stride);
  ForEveryTarget([&] {
    ForEveryValue(area.Energies(below), [&](int x, int y, int neuron, float energy) {
      double expected = 0;
      for (int place = 0; place < stride * stride; ++place) {
        const auto field = PlainField(below, x * stride + place % stride - 1,
                                      y * stride + place / stride - 1, kFieldSide);
        expected += std::pow(std::max(0.0, PlainSum(weights.bottom_up, neuron, field)), 2);
      }
      ASSERT_NEAR(energy, expected, 1e-3 * (1 + expected));
    });
  });
}

// Odd in cells, so that batches end inside rows.
cv::Mat OddPicture() { return GenerateBackdrop({7 * kCellPixels, 5 * kCellPixels}, 3); }

// Each size of weight allows other runs of 16-bit sums.
TEST(Convolution, ExtremeInputsAndWeightsDoNotSaturate) {
  const std::vector<uint8_t> field(80, 255);
  for (int weight = -kMaxWeight; weight <= kMaxWeight; ++weight) {
    const DenseWeights dense{80, std::vector<int8_t>(80 * 16, weight), std::vector(16, 0.5F),
                             std::vector(16, 3.0F)};
    ForEveryTarget([&] {
      std::array<float, 16 * kDenseStep> responses{};
      Dense(dense).Apply(field.data(), 1, responses.data());
      EXPECT_EQ(responses[15], PlainSum(dense, 15, field)) << weight;
    });
  }
}

RC_GTEST_PROP(Convolution, AnyShapeOfLayerMatchesPlainLoops, (uint32_t seed)) {
  cv::RNG random(seed);
  const int neurons = 16 * random.uniform(1, 12);
  const int count = random.uniform(1, 20);
  DenseWeights dense{16 * random.uniform(1, 12),
                     {},
                     std::vector(neurons, 1 / 64.0F),
                     std::vector(neurons, 100.0F)};
  dense.weights.resize(dense.inputs * neurons);
  const int most = random.uniform(10, kMaxWeight + 1);
  random.fill(dense.weights, cv::RNG::UNIFORM, -most, most + 1);
  cv::Mat1b inputs(count, dense.inputs);
  random.fill(inputs, cv::RNG::UNIFORM, random(2) * 250, 256);
  ForEveryTarget([&] {
    cv::Mat1f floats(count + kDenseStep, neurons);
    cv::Mat1b bytes(floats.size());
    const Field row{inputs[0], dense.inputs, 0, dense.inputs};
    Dense(dense).Apply(inputs[0], count, floats[0]);
    Dense(dense).Apply({{&row, 1}, count}, 0, count, bytes[0]);
    for (int i = 0; i < count * neurons; ++i) {
      const double expected = PlainSum(dense, i % neurons, inputs.row(i / neurons));
      RC_ASSERT(floats(i) == expected);
      RC_ASSERT(bytes(i) == cv::saturate_cast<uint8_t>(expected));
    }
  });
}

TEST(Convolution, V1MatchesPlainLoops) {
  const cv::Mat picture = OddPicture();
  cv::Mat_<uint8_t> gray;
  cv::cvtColor(picture, gray, cv::COLOR_BGR2GRAY);
  const DenseWeights bank = V1Filters();
  ForEveryTarget([&] {
    const Sheet<float> energies = ShippedModel()->cortex().v1.Energies(picture);
    ForEveryValue(energies, [&](int x, int y, int neuron, float energy) {
      double expected = 0;
      for (const cv::Point place : {cv::Point(0, 0), {2, 0}, {0, 2}, {2, 2}}) {
        std::vector<uint8_t> field(bank.inputs);
        for (int i = 0; i < bank.inputs; ++i) {
          field[i] = gray(std::clamp(y * kV1Stride + place.y + i / 8 - 3, 0, gray.rows - 1),
                          std::clamp(x * kV1Stride + place.x + i % 8 - 3, 0, gray.cols - 1));
        }
        expected += std::pow(PlainSum(bank, neuron, field), 2) +
                    std::pow(PlainSum(bank, kFormNeurons + neuron, field), 2);
      }
      ASSERT_NEAR(energy, expected, 1e-4 * (1 + expected));
    });
  });
}

TEST(Convolution, V2AndV4MatchPlainLoops) {
  const Activity activity = ShippedModel()->cortex().Respond(OddPicture());
  ExpectPlainArea(ShippedModel()->weights().cortex.v2, kV2Stride, activity.v1);
  ExpectPlainArea(ShippedModel()->weights().cortex.v4, kV4Stride, activity.v2);
}

TEST(Convolution, ReadoutMatchesPlainLoops) {
  const Activity activity = ShippedModel()->cortex().Respond(OddPicture());
  const ReadoutWeights& weights = ShippedModel()->weights().readout;
  ForEveryTarget([&] {
    const CellGrid grid = ShippedModel()->readout().Read(activity);
    for (int place = 0; place < std::ssize(grid.cells); ++place) {
      const int x = place % grid.columns;
      const int y = place / grid.columns;
      std::vector<uint8_t> inputs = PlainField(activity.v1, 2 * x - 1, 2 * y - 1, kReadoutV1Side);
      std::ranges::copy(PlainField(activity.v2, x, y, 1), std::back_inserter(inputs));
      std::ranges::copy(PlainField(activity.v4, x, y, 1), std::back_inserter(inputs));
      std::vector<uint8_t> hidden(weights.hidden.outputs());
      for (int i = 0; i < std::ssize(hidden); ++i) {
        hidden[i] = cv::saturate_cast<uint8_t>(PlainSum(weights.hidden, i, inputs));
      }
      std::vector<double> outputs(kCellNumbers);
      for (int i = 0; i < kCellNumbers; ++i) outputs[i] = PlainSum(weights.output, i, hidden);
      for (int i = 0; i < kCellNumbers; ++i) {
        ASSERT_NEAR(grid.At(x, y)[i], kCellLength * outputs[i] / cv::norm(outputs), 1);
      }
    }
  });
}

RC_GTEST_PROP(Convolution, ACheckeredReadoutGivesEverySecondCell, (bool odd)) {
  const cv::Size cells(*rc::gen::inRange(1, 8), *rc::gen::inRange(1, 6));
  const Activity activity =
      ShippedModel()->cortex().Respond(OddPicture()(cv::Rect({}, cells * kCellPixels)));
  const CellGrid whole = ShippedModel()->readout().Read(activity);
  const CellGrid half = ShippedModel()->readout().ReadCheckered(activity, odd ? 1 : 0);
  for (int y = 0; y < cells.height; ++y) {
    for (int x = (y + (odd ? 1 : 0)) % 2; x < cells.width; x += 2)
      RC_ASSERT(half.At(x, y).numbers == whole.At(x, y).numbers);
  }
}

TEST(V1, EachGaborNeuronPrefersItsOwnOrientation) {
  for (int orientation = 0; orientation < kOrientations; ++orientation) {
    const double theta = orientation * std::numbers::pi / kOrientations;
    cv::Mat_<cv::Vec3b> grating(32, 32);
    grating.forEach([&](cv::Vec3b& pixel, const int* at) {
      pixel =
          cv::Vec3b::all(128 + 100 * std::sin(at[1] * std::cos(theta) + at[0] * std::sin(theta)));
    });
    const Sheet<float> energies = ShippedModel()->cortex().v1.Energies(grating);
    const float* column = energies.At(4, 4);
    EXPECT_EQ(std::max_element(column, column + kOrientations) - column, orientation);
  }
}

TEST(V1, FormNeuronsIgnoreAnEvenField) {
  const cv::Mat white(16, 16, CV_8UC3, cv::Scalar::all(255));
  ForEveryValue(ShippedModel()->cortex().v1.Energies(white),
                [](int, int, int, float energy) { ASSERT_EQ(energy, 0); });
}

TEST(Normalization, FollowsItsEquationOnEveryInstructionSet) {
  const RealtimeModel& model = *ShippedModel();
  const HorizontalWeights& horizontal = model.weights().cortex.v2.horizontal;
  const Sheet<float> energies = model.cortex().v2.Energies(model.cortex().v1.Respond(OddPicture()));
  ForEveryTarget([&] {
    Sheet<uint8_t> output(energies.width(), energies.height(), kV2Neurons);
    Normalize(energies, horizontal, kAreaGain, output);
    ForEveryValue(output, [&](int x, int y, int neuron, uint8_t response) {
      double variance = horizontal.floors[neuron];
      for (int n = 0; n < kHorizontalColumns; ++n) {
        const float* column = energies.At(std::clamp(x + n % 3 - 1, 0, energies.width() - 1),
                                          std::clamp(y + n / 3 - 1, 0, energies.height() - 1));
        for (int other = 0; other < kV2Neurons; ++other) {
          if (n == 4 && other == neuron) continue;
          variance += horizontal.weights[n * kV2Neurons + neuron] * column[other] / kV2Neurons;
        }
      }
      const double expected = kAreaGain * std::sqrt(energies.At(x, y)[neuron] / variance);
      // Half a step of rounding, and the portable reciprocal root's error of 0.2%.
      ASSERT_NEAR(response, std::min(expected, 255.0), 0.5 + 0.002 * expected);
    });
  });
}

}  // namespace
}  // namespace ventral
