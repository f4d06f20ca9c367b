#include "core/learning/areas/bottom_up_learning.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "core/cortex/area.h"
#include "core/learning/areas/rules.h"
#include "core/learning/matrix.h"

namespace ventral {
namespace {

constexpr int kParallelColumns = 512;  // Places that watch their clips at the same time.
constexpr int kColumnsPerClip = 16;    // In each pass.
constexpr int kStatisticsColumns = 40'000;
constexpr float kComponentsPerNeuron = 0.75F;  // The rest of the inputs' spread is mostly noise.
constexpr float kWhiteningFloor = 1.0F;        // Relative to the weakest component kept.
constexpr float kAlpha = 0.02F;
constexpr float kActiveShare = 0.25F;  // Thresholds leave each neuron active this often.
constexpr float kLeastTrace = 0.01F;   // Below it an update is not worth its time.

// A column's place, watched through one clip.
struct Watch {
  const Recording<uint8_t>* recording;
  int x, y;
};

std::vector<Watch> PickWatches(const std::vector<Recording<uint8_t>>& below, int count,
                               Random& random) {
  std::vector<Watch> watches(count);
  for (Watch& watch : watches) {
    const Recording<uint8_t>& recording = random.Pick(below);
    watch = {&recording, random.Below(recording[0].width() - kFieldSide + 1),
             random.Below(recording[0].height() - kFieldSide + 1)};
  }
  return watches;
}

Matrix FieldsAt(const std::vector<Watch>& watches, size_t frame) {
  ByteMatrix fields(watches.size(),
                    kFieldSide * kFieldSide * watches[0].recording->at(0).neurons());
  for (Eigen::Index i = 0; i < fields.rows(); ++i) {
    const Watch& watch = watches[i];
    CopyField((*watch.recording)[frame], watch.x, watch.y, kFieldSide, fields.row(i).data());
  }
  return fields.cast<float>();
}

// One row a component.
Matrix Whitening(const Matrix& centered, int components) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(TransposedTimes(centered, centered) /
                                                              centered.rows());
  const Eigen::ArrayXf variances = solver.eigenvalues().tail(components).array().max(1e-3F);
  return (variances + kWhiteningFloor * variances[0]).rsqrt().matrix().asDiagonal() *
         solver.eigenvectors().rightCols(components).transpose();
}

}  // namespace

DenseWeights LearnBottomUp(const std::vector<Recording<uint8_t>>& below, int neurons,
                           const TraceOptions& options, uint64_t seed) {
  Random random(seed);
  Matrix sample = FieldsAt(PickWatches(below, kStatisticsColumns, random), 0);
  const Row mean = sample.colwise().mean();
  sample.rowwise() -= mean;
  const Matrix whitening = Whitening(sample, static_cast<int>(neurons * kComponentsPerNeuron));

  Matrix weights = NormalMatrix(neurons, whitening.rows(), 0.1F, random);
  const int rounds =
      options.passes * static_cast<int>(below.size()) * kColumnsPerClip / kParallelColumns;
  for (int round = 0; round < rounds; ++round) {
    const float alpha = kAlpha * std::pow(1 - 1.0F * round / rounds, 2.0F);
    const std::vector<Watch> watches = PickWatches(below, kParallelColumns, random);
    Matrix traces = Matrix::Zero(kParallelColumns, neurons);
    for (size_t frame = 0; frame < below[0].size(); ++frame) {
      const Matrix inputs = TimesTransposed(FieldsAt(watches, frame).rowwise() - mean, whitening);
      const Matrix responses = TimesTransposed(inputs, weights.rowwise().normalized());
      for (int column = 0; column < kParallelColumns; ++column) {
        Eigen::Index winner = 0;
        responses.row(column).maxCoeff(&winner);
        for (int neuron = 0; neuron < neurons; ++neuron) {
          float& trace = traces(column, neuron);
          trace = NextTrace(trace, neuron == winner ? 1 : 0, options.eta);
          if (trace > kLeastTrace)
            ApplyTraceRule(weights.row(neuron), inputs.row(column), trace, alpha);
        }
      }
    }
  }

  const Matrix folded = Times(weights.rowwise().normalized(), whitening);
  return Quantize(folded, -ColumnQuantiles(TimesTransposed(sample, folded), 1 - kActiveShare),
                  mean);
}

}  // namespace ventral
