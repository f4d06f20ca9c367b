#include "core/learning/readout/readout_learning.h"

#include <tbb/parallel_for.h>

#include <array>

#include "core/learning/readout/readout_network.h"

namespace ventral {
namespace {

constexpr int kHiddenNeurons = 192;
constexpr int kBatchPairs = 1024;
constexpr int kRunPairs = 8;  // From one thing, so that color alone cannot win.
constexpr int kShards = 2;    // Batches a step. Fixed, so that the core count changes nothing.
constexpr float kPeakRate = 0.005F;
constexpr float kWeightDecay = 0.02F;
constexpr float kInputStep = 1.0F / 40;  // Brings responses to about unit spread.

// The stored rows of a batch, then the seen ones.
Matrix DrawBatch(const CellPairs& pairs, const Row& mean, Random& random) {
  Matrix inputs(2 * kBatchPairs, kReadoutInputs);
  const auto copy = [&](const ByteMatrix& source, int from, int to) {
    const uint8_t* __restrict bytes = source.row(from).data();
    const float* __restrict center = mean.data();
    float* __restrict values = inputs.row(to).data();
    for (int i = 0; i < kReadoutInputs; ++i) values[i] = (bytes[i] - center[i]) * kInputStep;
  };
  for (int row = 0; row < kBatchPairs; row += kRunPairs) {
    const int first = random.Below(pairs.stored.rows() / kRunPairs) * kRunPairs;
    for (int i = 0; i < kRunPairs; ++i) {
      copy(pairs.stored, first + i, row + i);
      copy(pairs.seen, first + i, kBatchPairs + row + i);
    }
  }
  return inputs;
}

// Gives each hidden neuron the range of a byte.
ReadoutWeights QuantizeNetwork(const ReadoutNetwork& network, const Matrix& inputs,
                               const Row& mean) {
  constexpr float kUsualPeak = 200;  // Of 255, leaving room for what a sample does not show.
  const Matrix hidden = HiddenResponses(network, inputs);
  const Row peaks = hidden.colwise().maxCoeff();
  const Row gains = kUsualPeak / peaks.array().max(peaks.mean() / 4 + 1e-6F);
  const Row typical = hidden.colwise().mean();
  return {Quantize(gains.asDiagonal() * network[kHidden] * kInputStep,
                   gains.cwiseProduct(network[kHiddenBias].row(0)), mean),
          Quantize(network[kOutput] * gains.cwiseInverse().asDiagonal(),
                   network[kOutputBias] + TimesTransposed(typical, network[kOutput]),
                   typical.cwiseProduct(gains))};
}

}  // namespace

ReadoutWeights LearnReadout(const CellPairs& pairs, int steps, uint64_t seed,
                            const Progress& progress) {
  Random random(seed);
  const Row mean =
      DrawBatch(pairs, Row::Zero(kReadoutInputs), random).colwise().mean() / kInputStep;
  ReadoutNetwork network{
      NormalMatrix(kHiddenNeurons, kReadoutInputs, 0.04F, random), Matrix::Zero(1, kHiddenNeurons),
      NormalMatrix(kCellNumbers, kHiddenNeurons, 0.07F, random), Matrix::Zero(1, kCellNumbers)};
  std::array<Adam, kParts> adams;
  for (int step = 0; step < steps; ++step) {
    std::array<ReadoutNetwork, kShards> gradients;
    const uint64_t step_seed = random.Seed();
    tbb::parallel_for(0, kShards, [&](int shard) {
      Random own(step_seed, shard);
      gradients[shard] = ScaledLossGradient(network, DrawBatch(pairs, mean, own));
    });
    const float rate = ScheduledRate(kPeakRate, (step + 0.5F) / steps);
    for (int part = 0; part < kParts; ++part) {
      for (int shard = 1; shard < kShards; ++shard) gradients[0][part] += gradients[shard][part];
      network[part] *= 1 - rate * kWeightDecay;
      adams[part].Step(gradients[0][part], rate, network[part]);
    }
    progress("readout", (step + 1.0) / steps);
  }
  return QuantizeNetwork(network, DrawBatch(pairs, mean, random), mean);
}

}  // namespace ventral
