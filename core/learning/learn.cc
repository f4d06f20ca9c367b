#include "core/learning/learn.h"

#include <algorithm>
#include <cmath>

#include "core/learning/areas/cortex_learning.h"
#include "core/learning/readout/gist_learning.h"
#include "core/learning/readout/readout_learning.h"
#include "core/learning/readout/vocabulary_learning.h"
#include "core/learning/verifier/verifier_learning.h"
#include "core/model/shipped_weights.h"

namespace ventral {
namespace {

// At an effort of 1.
constexpr int kClips = 2000;
constexpr int kReadoutObjects = 24'000;
constexpr int kReadoutSteps = 5000;
constexpr int kVocabularyScenes = 2000;
constexpr int kGistViews = 12'000;
constexpr int kFirstGalleries = 2;
constexpr int kGalleries = 48;
constexpr int kScenesPerGallery = 150;

}  // namespace

Weights LearnRealtime(const TrainingSet& training_set, const LearningOptions& options) {
  return LearnRealtime(training_set, options, [&](const std::vector<Clip>& clips, uint64_t seed) {
    return LearnCortex(clips, options.trace, seed, options.progress);
  });
}

Weights LearnRealtime(const TrainingSet& training_set, const LearningOptions& options,
                      const CortexRule& learn_cortex) {
  const auto scaled = [&](int count, float power = 1) {
    return std::max(2, static_cast<int>(std::lround(count * std::pow(options.effort, power))));
  };
  const Progress& progress = options.progress;
  Random random(options.seed);
  Weights weights;
  std::vector<Clip> clips = FilmClips(training_set, scaled(kClips), random.Seed(), progress);
  weights.cortex = learn_cortex(std::move(clips), random.Seed());
  {
    const CellPairs pairs = GatherCellPairs(training_set, Cortex(weights.cortex),
                                            scaled(kReadoutObjects), random.Seed(), progress);
    weights.readout = LearnReadout(pairs, scaled(kReadoutSteps), random.Seed(), progress);
  }
  LearnVocabulary(training_set, scaled(kVocabularyScenes), random.Seed(), progress, weights);
  weights.it = options.it ? *options.it : ShippedWeights().it;
  LearnItNegatives(training_set, scaled(kVocabularyScenes), random.Seed(), progress, weights);
  weights.gist = LearnGist(training_set, RealtimeModel(weights, ""),
                           std::max(2 * kCellNumbers, scaled(kGistViews)), random.Seed(), progress);
  // The verifiers choose what is looked at next, and so what they will be asked. A short rehearsal
  // without them gives a first set, with which the long one meets the cases that really come up.
  for (const int galleries : {kFirstGalleries, kGalleries}) {
    const Outcomes outcomes =
        Rehearse(training_set, std::make_shared<const RealtimeModel>(weights, ""),
                 scaled(galleries, 0.5F), scaled(kScenesPerGallery, 0.5F), random.Seed(), progress);
    weights.verifiers = LearnVerifiers(outcomes, random.Seed());
  }
  return weights;
}

}  // namespace ventral
