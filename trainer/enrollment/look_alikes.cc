#include "trainer/enrollment/look_alikes.h"

#include <algorithm>
#include <map>

#include "core/base/geometry/sprite.h"
#include "core/recognition/glance.h"
#include "core/recognition/views/backdrop.h"
#include "core/recognition/views/known_object.h"

namespace ventral {
namespace {

constexpr size_t kProbes = 6;         // One for each 60 degrees of a turn.
constexpr int kProbeSide = 160;       // Pixels: more than recognition reads of an object.
constexpr int kProbeSceneSide = 256;  // Pixels: leaves the object a margin of clutter.

cv::Mat PasteOnBackdrop(const CutOut& view, uint64_t seed) {
  cv::Mat scene = GenerateBackdrop({kProbeSceneSide, kProbeSceneSide}, seed);
  Overlay(Sprite(view).Draw(Pose::Similar(kProbeSide, 0), scene.size()), scene);
  return scene;
}

}  // namespace

std::vector<LabelScore> FindLookAlikes(const std::string& label,
                                       const std::vector<ChosenView>& views,
                                       const std::shared_ptr<const Model>& model,
                                       const Index& index) {
  if (!model->can_search()) return {};
  // Earlier views of the same object would win every probe, and hide the others.
  KnownObjects objects = index.objects();
  std::erase_if(objects, [&](const auto& object) { return object->label == label; });
  if (objects.empty()) return {};
  const auto others = model->MakeIndex({objects});

  Query query;
  query.min_size = kProbeSide / 2;
  std::map<std::string, float> best;
  const size_t probes = std::min(kProbes, views.size());
  for (size_t i = 0; i < probes; ++i) {
    const cv::Mat scene = PasteOnBackdrop(views[i * views.size() / probes].cut_out, i);
    for (const Detection& detection : Look(others, scene, query).detections) {
      best[detection.label] = std::max(best[detection.label], detection.score);
    }
  }
  std::vector<LabelScore> look_alikes;
  look_alikes.reserve(best.size());
  for (const auto& [other, score] : best) look_alikes.push_back({other, score});
  std::ranges::stable_sort(look_alikes, std::greater(), &LabelScore::score);
  return look_alikes;
}

}  // namespace ventral
