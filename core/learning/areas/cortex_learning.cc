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
ClipEnergies EnergiesOf(const auto& area, const auto& inputs) {
  return {static_cast<int>(inputs.size()), [&](int clip) {
            return Record(inputs[clip], [&](const auto& frame) { return area.Energies(frame); });
          }};
}

std::vector<Recording<uint8_t>> RecordAll(const auto& area, const auto& inputs) {
  std::vector<Recording<uint8_t>> recordings(inputs.size());
  tbb::parallel_for(size_t{0}, inputs.size(), [&](size_t clip) {
    recordings[clip] = Record(inputs[clip], [&](const auto& frame) { return area.Respond(frame); });
  });
  return recordings;
}

AreaWeights LearnArea(const std::vector<Recording<uint8_t>>& below, int neurons, int stride,
                      const TraceOptions& options, const HorizontalRule& horizontal,
                      uint64_t seed) {
  AreaWeights weights{LearnBottomUp(below, neurons, options, seed), {}};
  weights.horizontal = horizontal(EnergiesOf(Area(weights, stride), below));
  return weights;
}

}  // namespace

CortexWeights LearnCortex(const std::vector<Clip>& clips, const TraceOptions& options,
                          uint64_t seed, const Progress& progress,
                          const HorizontalRule& horizontal) {
  Random random(seed);
  CortexWeights weights;
  progress("V1, V2 and V4", 0);
  weights.v1 = horizontal(EnergiesOf(V1({}), clips));
  const auto v1 = RecordAll(V1(weights.v1), clips);
  progress("V1, V2 and V4", 0.2);
  weights.v2 = LearnArea(v1, kV2Neurons, kV2Stride, options, horizontal, random.Seed());
  const auto v2 = RecordAll(Area(weights.v2, kV2Stride), v1);
  progress("V1, V2 and V4", 0.5);
  weights.v4 = LearnArea(v2, kV4Neurons, kV4Stride, options, horizontal, random.Seed());
  progress("V1, V2 and V4", 1);
  return weights;
}

}  // namespace ventral
