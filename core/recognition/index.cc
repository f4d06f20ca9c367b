#include "core/recognition/index.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ventral {
namespace {

// Neighboring views look alike, so they share out the steep tilts: each tilt gets about this many.
constexpr int kViewsPerSteepTilt = 8;

bool IsSteep(int tilt) { return tilt > 1 && tilt < kTilts - 1; }

}  // namespace

Index::Index(std::shared_ptr<const Model> model, Objects objects, uint64_t gallery_version)
    : model_(std::move(model)), objects_(std::move(objects)), gallery_version_(gallery_version) {
  std::vector<CellIndex::Entry> coarse;
  std::vector<CellIndex::Entry> fine;
  for (int object = 0; object < std::ssize(objects_); ++object) {
    const std::vector<KnownView>& views = objects_[object]->views;
    const size_t turns = std::max<size_t>(1, views.size() / kViewsPerSteepTilt);
    for (size_t i = 0; i < views.size(); ++i) {
      const ViewFeatures& features = views[i].features;
      const auto number = static_cast<uint32_t>(views_.size());
      views_.push_back({object, &views[i], 1 / std::sqrt(static_cast<float>(features.coarse.size()))});
      for (const StoredCell& stored : features.fine) fine.push_back({&stored, number});
      for (const StoredCell& stored : features.coarse) coarse.push_back({&stored, number});
      for (const StoredCell& stored : features.tilted) {
        if (!IsSteep(stored.tilt) || (i + stored.tilt) % turns == 0) {
          coarse.push_back({&stored, number});
        }
      }
    }
  }
  coarse_ = CellIndex(*model_, coarse);
  fine_ = CellIndex(*model_, fine);
}

}  // namespace ventral
