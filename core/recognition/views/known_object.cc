#include "core/recognition/views/known_object.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/model/bytes.h"

namespace ventral {
namespace {

// How many of an object's views keep each tilt beyond the first, at least.
constexpr size_t kViewsPerSteepTilt = 7;

bool IsSound(const Pattern& pattern) {
  return !pattern.empty() && std::ranges::all_of(pattern, [](const StoredCell& stored) {
    return stored.tilt < kTilts && std::abs(stored.x) <= kFineCells &&
           std::abs(stored.y) <= kFineCells;
  });
}

ViewFeatures ReadFeatures(std::string_view cached) {
  ByteReader reader(cached);
  uint32_t version = 0;
  reader(version);
  ViewFeatures features;
  if (version == kFeaturesVersion) reader(features);
  const bool has_cells = !features.silhouette.hull.empty() && IsSound(features.coarse) &&
                         IsSound(features.fine) && IsSound(features.tilted) &&
                         IsSound(features.gray) && IsSound(features.gray_tilted) &&
                         IsSound(features.it) && features.it_tails.size() == features.it.size();
  if (!reader.done() || (!has_cells && features.signature.empty())) {
    throw Error(Error::Code::kDataLoss, "a view's cached features are damaged or out of date");
  }
  return features;
}

}  // namespace

std::string DescribeView(const Model& model, const CutOut& view) {
  ByteWriter writer;
  writer(kFeaturesVersion, model.Describe(view));
  return writer.bytes();
}

KnownView::KnownView(int64_t id, std::optional<float> turn_degrees, std::string_view cached)
    : KnownView(id, turn_degrees, ReadFeatures(cached)) {}

KnownView::KnownView(int64_t id, std::optional<float> turn_degrees, ViewFeatures features)
    : id(id), turn_degrees(turn_degrees), features(std::move(features)) {}

KnownObject::KnownObject(std::string label, std::vector<KnownView> views)
    : label(std::move(label)), views(std::move(views)) {
  const size_t count = this->views.size();
  const size_t turns = count / kViewsPerSteepTilt;
  for (size_t i = 0; i < count; ++i) {
    Pattern& tilted = this->views[i].features.tilted;
    std::vector<StoredCell> kept;
    std::ranges::copy_if(tilted, std::back_inserter(kept), [&](const StoredCell& stored) {
      const bool slight = stored.tilt == 1 || stored.tilt == kTilts - 1;
      return slight || turns <= 1 || (i + stored.tilt) % turns == 0;
    });
    if (kept.size() < tilted.size()) tilted = Pattern(std::vector(kept.begin(), kept.end()));
    fine_cells += this->views[i].features.fine.size();
  }
}

}  // namespace ventral
