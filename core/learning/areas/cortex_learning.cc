#include "core/learning/areas/cortex_learning.h"

#include <tbb/parallel_for.h>

#include "core/learning/areas/horizontal_learning.h"
#include "core/learning/random.h"

namespace ventral {
namespace {

auto Record(const auto& frames, const auto& respond) {
  std::vector<decltype(respond(frames[0]))> recording;
  recording.reserve(frames.size());
  for (const auto& frame : frames) recording.push_back(respond(frame));
  return recording;
}

// `area` is V1 or an Area, and `inputs` what it takes, clip by clip.
HorizontalWeights LearnHorizontalOf(const auto& area, const auto& inputs, Ablation ablation) {
  return LearnHorizontal(
      static_cast<int>(inputs.size()),
      [&](int clip) {
        return Record(inputs[clip], [&](const auto& frame) { return area.Energies(frame); });
      },
      ablation);
}

std::vector<Recording<uint8_t>> RecordAll(const auto& area, const auto& inputs) {
  std::vector<Recording<uint8_t>> recordings(inputs.size());
  tbb::parallel_for(size_t{0}, inputs.size(), [&](size_t clip) {
    recordings[clip] = Record(inputs[clip], [&](const auto& frame) { return area.Respond(frame); });
  });
  return recordings;
}

AreaWeights LearnArea(const std::vector<Recording<uint8_t>>& below, int neurons, int stride,
                      const TraceOptions& options, Ablation ablation, uint64_t seed) {
  AreaWeights weights{LearnBottomUp(below, neurons, options, seed), {}};
  weights.horizontal = LearnHorizontalOf(Area(weights, stride), below, ablation);
  return weights;
}

void ShuffleFrames(std::vector<Clip>& clips, Random& random) {
  for (Clip& clip : clips) {
    for (size_t i = 0; i < clip.size(); ++i)
      std::swap(clip[i], clips[random.Below(clips.size())][i]);
  }
}

void Silence(AreaWeights& area) {
  std::ranges::fill(area.bottom_up.weights, 0);
  std::ranges::fill(area.bottom_up.biases, 0);
}

}  // namespace

CortexWeights LearnCortex(std::vector<Clip> clips, TraceOptions options, Ablation ablation,
                          uint64_t seed, const Progress& progress) {
  Random random(seed);
  if (ablation == Ablation::kNoTrace) options.eta = 0;
  if (ablation == Ablation::kRandomWeights) options.passes = 0;
  if (ablation == Ablation::kShuffledFrames) ShuffleFrames(clips, random);
  CortexWeights weights;
  progress("V1, V2 and V4", 0);
  weights.v1 = LearnHorizontalOf(V1({}), clips, ablation);
  const auto v1 = RecordAll(V1(weights.v1), clips);
  progress("V1, V2 and V4", 0.2);
  weights.v2 = LearnArea(v1, kV2Neurons, kV2Stride, options, ablation, random.Seed());
  const auto v2 = RecordAll(Area(weights.v2, kV2Stride), v1);
  progress("V1, V2 and V4", 0.5);
  weights.v4 = LearnArea(v2, kV4Neurons, kV4Stride, options, ablation, random.Seed());
  if (ablation == Ablation::kV1Only) Silence(weights.v2);
  if (ablation == Ablation::kV1Only || ablation == Ablation::kV1AndV2) Silence(weights.v4);
  progress("V1, V2 and V4", 1);
  return weights;
}

}  // namespace ventral
