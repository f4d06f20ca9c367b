#include "trainer/enrollment/probes.h"

#include <algorithm>
#include <map>

#include "core/base/geometry/sprite.h"
#include "core/enrollment/segment/picture.h"
#include "core/recognition/glance.h"
#include "core/recognition/views/backdrop.h"

namespace ventral {
namespace {

constexpr size_t kProbes = 6;         // One for each 60 degrees of a turn.
constexpr int kProbeSide = 160;       // Pixels: more than recognition reads of an object.
constexpr int kProbeSceneSide = 256;  // Pixels: leaves the object a margin of clutter.

}  // namespace

ProbeReader ReadWith(std::shared_ptr<const Index> index) {
  return [index = std::move(index)](const cv::Mat& probe) {
    Query query;
    query.min_size = kProbeMinSize;
    query.also_from = 0;
    std::vector<LabelScore> scores;
    for (const Detection& detection : Look(index, probe, query).detections) {
      scores.push_back({detection.label, detection.score});
      if (detection.runner_up) scores.push_back(*detection.runner_up);
    }
    return scores;
  };
}

cv::Mat MakeProbe(const CutOut& view, uint64_t seed) {
  cv::Mat scene = GenerateBackdrop({kProbeSceneSide, kProbeSceneSide}, seed);
  Overlay(Sprite(view).Draw(Pose::Similar(kProbeSide, 0), scene.size()), scene);
  return scene;
}

std::vector<LabelScore> ProbeAround(const std::vector<CutOut>& views, const ProbeReader& read,
                                    float least) {
  std::map<std::string, float> best;
  for (const size_t i : SpreadIndices(views.size(), kProbes)) {
    for (const auto& [label, score] : read(MakeProbe(views[i], i))) {
      if (score >= least) best[label] = std::max(best[label], score);
    }
  }
  std::vector<LabelScore> scores;
  scores.reserve(best.size());
  for (const auto& [label, score] : best) scores.push_back({label, score});
  std::ranges::stable_sort(scores, std::greater(), &LabelScore::score);
  return scores;
}

}  // namespace ventral
