#include "trainer/reproduction/ablation.h"

#include <algorithm>

#include "core/learning/areas/cortex_learning.h"
#include "core/learning/areas/rules.h"
#include "core/learning/random.h"
#include "core/model/shipped_weights.h"

namespace ventral {
namespace {

constexpr float kUnnormalizedFloor = 2;  // Times the mean energy, so that few responses clip.

// Learns nothing. `floor` is relative to the mean energy.
HorizontalRule FixedHorizontal(float weight, float floor) {
  return [=](const ClipEnergies& energies) {
    const size_t neurons = energies.record(0)[0].neurons();
    return HorizontalWeights{std::vector(neurons * kHorizontalColumns, weight),
                             std::vector(neurons, floor * energies.Mean())};
  };
}

void ShuffleFrames(std::vector<Clip>& clips, Random random) {
  for (Clip& clip : clips) {
    for (size_t i = 0; i < clip.size(); ++i)
      std::swap(clip[i], clips[random.Below(clips.size())][i]);
  }
}

void Silence(AreaWeights& area) {
  std::ranges::fill(area.bottom_up.weights, 0);
  std::ranges::fill(area.bottom_up.biases, 0);
}

ItWeights Shuffled(ItWeights it, Random random) {
  const auto shuffle = [&](DenseWeights& dense) {
    for (size_t i = 0; i < dense.weights.size(); ++i)
      std::swap(dense.weights[i], dense.weights[i - random.Below(i % dense.inputs + 1)]);
  };
  std::ranges::for_each(it.layers, shuffle);
  shuffle(it.hidden);
  shuffle(it.output);
  return it;
}

}  // namespace

Weights LearnAblated(Ablation ablation, const TrainingSet& training_set, LearningOptions options) {
  using enum Ablation;
  if (ablation == kUntaughtIt) options.it = Shuffled(ShippedWeights().it, Random(options.seed));
  return LearnRealtime(training_set, options, [&](std::vector<Clip> clips, uint64_t seed) {
    TraceOptions trace = options.trace;
    HorizontalRule horizontal = LearnHorizontal;
    if (ablation == kNoTrace) trace.eta = 0;
    if (ablation == kRandomWeights) trace.passes = 0;
    if (ablation == kShuffledFrames) ShuffleFrames(clips, Random(seed, 1));
    if (ablation == kNoNormalization) horizontal = FixedHorizontal(0, kUnnormalizedFloor);
    if (ablation == kUniformHorizontal)
      horizontal = FixedHorizontal(1.0F / kHorizontalColumns, kLeastFloor);
    CortexWeights weights = LearnCortex(clips, trace, seed, options.progress, horizontal);
    if (ablation == kV1Only) Silence(weights.v2);
    if (ablation == kV1Only || ablation == kV1AndV2) Silence(weights.v4);
    return weights;
  });
}

}  // namespace ventral
