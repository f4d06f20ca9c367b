#include "core/learning/paper/paper_learning.h"

#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/learning/areas/rules.h"
#include "core/learning/matrix.h"
#include "core/learning/paper/paper_readout.h"

namespace ventral {
namespace {

constexpr size_t kPaperObjects = 20;
constexpr size_t kLeastTurns = 4;
constexpr size_t kMostFrames = 72;  // Of a turn: 28 MB of V1 responses.
constexpr float kPaperAlpha = 0.25F;
constexpr int kRivalSide =
    7;  // A neuron feeds its trace only if it is the most active in this square.
constexpr float kPaperLeastTrace = 0.02F;
constexpr float kPaperRate = 0.05F;
constexpr int kV1Places = 200;  // Of each frame, that teach the shared horizontal weights.

using Turns = std::vector<std::vector<cv::Mat>>;

void Transform(Turns& turns, std::string_view stage, const Progress& progress, const auto& change) {
  for (size_t turn = 0; turn < turns.size(); ++turn) {
    tbb::parallel_for(size_t{0}, turns[turn].size(),
                      [&](size_t i) { turns[turn][i] = change(turns[turn][i]); });
    progress(stage, (turn + 1.0) / turns.size());
  }
}

// Responses are compared with the weights scaled to unit length, or the longest would always win.
std::vector<float> LearnSheet(const SheetShape& shape, const Turns& below,
                              const LearningOptions& options, std::string_view stage,
                              Random& random) {
  std::vector<float> values(static_cast<size_t>(shape.neurons()) * shape.inputs());
  Eigen::Map<Matrix> weights(values.data(), shape.neurons(), shape.inputs());
  const float typical = cv::mean(below[0][0].reshape(1))[0];
  for (float& weight : values) weight = random.Between(0, 2 * typical);
  Eigen::VectorXf lengths = weights.rowwise().norm();
  const cv::Mat length_sheet(shape.side, shape.side, CV_32F, lengths.data());
  const int row_size = shape.field_side * shape.sheets_below;
  for (size_t turn = 0; turn < below.size(); ++turn) {
    const float alpha = kPaperAlpha * (1 - 0.9F * turn / below.size());
    std::vector<float> traces(shape.neurons());
    for (const cv::Mat& frame : below[turn]) {
      const cv::Mat_<float> responses = SumFields(shape, values, frame) / length_sheet;
      cv::Mat_<float> best;
      cv::dilate(responses, best, cv::Mat::ones(kRivalSide, kRivalSide, CV_8U));
      const float mean = cv::mean(responses)[0];
      tbb::parallel_for(0, shape.neurons(), [&](int neuron) {
        const float response = responses(neuron) < best(neuron)
                                   ? 0
                                   : std::min(1.0F, responses(neuron) / (mean + 1e-9F));
        traces[neuron] = NextTrace(traces[neuron], response, options.trace.eta);
        if (traces[neuron] < kPaperLeastTrace) return;
        const cv::Rect field = shape.Field(neuron);
        for (int row = 0; row < field.height; ++row) {
          ApplyTraceRule(weights.row(neuron).segment(row * row_size, row_size),
                         Eigen::Map<const Row>(frame.ptr<float>(field.y + row, field.x), row_size),
                         traces[neuron], alpha);
        }
        lengths[neuron] = weights.row(neuron).norm();
      });
    }
    options.progress(stage, (turn + 1.0) / below.size());
  }
  weights.rowwise().normalize();
  return values;
}

// `sets` is the number of neurons, or in V1 of orientations, that have their own weights.
PaperHorizontal LearnPaperHorizontal(const Turns& energies, int sets, std::string_view stage,
                                     const Progress& progress, Random& random) {
  float typical = 1e-6F;
  for (const auto& turn : energies) typical += cv::mean(turn[0].reshape(1))[0] / energies.size();
  PaperHorizontal horizontal{std::vector(static_cast<size_t>(sets) * kPaperHorizontalInputs,
                                         1.0F / kPaperHorizontalInputs),
                             std::vector(sets, kLeastFloor * typical)};
  Eigen::Map<Matrix> weights(horizontal.weights.data(), sets, kPaperHorizontalInputs);
  const int side = energies[0][0].cols;
  const int sheets = energies[0][0].channels();
  const int places = sheets > 1 ? kV1Places : 1;
  for (size_t turn = 0; turn < energies.size(); ++turn) {
    const std::vector<Surroundings> frames(energies[turn].begin(), energies[turn].end());
    const float rate = kPaperRate / std::sqrt(1.0F * places) * (1 - 1.0F * turn / energies.size());
    const uint64_t seed = random.Seed();
    tbb::parallel_for(0, sets, [&](int set) {
      Random own(seed, set);
      Eigen::Matrix<float, 1, kPaperHorizontalInputs> around;
      for (int i = 0; i < places; ++i) {
        const int place = sheets > 1 ? own.Below(side * side) : set;
        const int x = place % side;
        const int y = place / side;
        float variance = 0;
        for (size_t frame = 0; frame < frames.size(); ++frame) {
          const float energy = energies[turn][frame].ptr<float>(y, x)[set % sheets];
          variance = frame == 0 ? energy : NextTrace(variance, energy, kVarianceMemory);
          frames[frame].Copy(x, y, set % sheets, around.data());
          DescendHorizontal(weights.row(set), horizontal.floors[set], around, variance, typical,
                            rate);
        }
      }
    });
    progress(stage, (turn + 1.0) / energies.size());
  }
  for (float& floor : horizontal.floors) floor = std::max(floor, kLeastFloor * typical);
  return horizontal;
}

// Turns `frames` from the responses of the area below into this area's.
PaperArea LearnPaperArea(const std::string& name, const SheetShape& shape,
                         const LearningOptions& options, Random& random, Turns& frames) {
  PaperArea area;
  area.bottom_up = LearnSheet(shape, frames, options, name + " bottom-up", random);
  Transform(frames, name + " sums", options.progress, [&](const cv::Mat& below) -> cv::Mat {
    const cv::Mat sums = SumFields(shape, area.bottom_up, below);
    return sums.mul(sums);
  });
  area.horizontal =
      LearnPaperHorizontal(frames, shape.neurons(), name + " horizontal", options.progress, random);
  Transform(frames, name + " responses", options.progress,
            [&](const cv::Mat& energies) { return NormalizeSheet(energies, area.horizontal); });
  return area;
}

}  // namespace

TrainingFiles PaperFiles(const TrainingFiles& all) {
  const size_t count = std::min(all.sequences.size(), kPaperObjects);
  TrainingFiles subset;
  for (size_t i = 0; i < count; ++i)
    subset.sequences.push_back(all.sequences[i * all.sequences.size() / count]);
  return subset;
}

PaperWeights LearnPaper(const TrainingSet& training_set, const LearningOptions& options) {
  if (training_set.turns.size() < kLeastTurns) {
    throw Error(Error::Code::kInvalidArgument,
                "the paper preset needs turns of at least " + std::to_string(kLeastTurns) +
                    " objects, and got " + std::to_string(training_set.turns.size()));
  }
  Turns frames;
  for (const Turn& turn : training_set.turns) {
    const size_t count = std::min(turn.size(), kMostFrames);
    frames.emplace_back();
    for (size_t i = 0; i < count; ++i)
      frames.back().push_back(PaperInput(turn[i * turn.size() / count].bgr));
  }
  Random random(options.seed);
  PaperWeights weights;
  Transform(frames, "V1 filters", options.progress, PaperV1Energies);
  weights.cortex.v1 =
      LearnPaperHorizontal(frames, kOrientations, "V1 horizontal", options.progress, random);
  Transform(frames, "V1 responses", options.progress,
            [&](const cv::Mat& energies) { return NormalizeSheet(energies, weights.cortex.v1); });
  weights.cortex.v2 = LearnPaperArea("V2", kPaperV2, options, random, frames);
  weights.cortex.v4 = LearnPaperArea("V4", kPaperV4, options, random, frames);
  LearnPaperReadout(frames, random.Seed(), weights);
  return weights;
}

}  // namespace ventral
