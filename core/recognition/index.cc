#include "core/recognition/index.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ventral {
namespace {

// A view's votes are divided by its cell count to this power, and by how common its shape is.
constexpr float kCellPower = 1.3F;
constexpr float kChanceWeight = 3;
// Past this many views, neighbors repeat each other, and each files only every second cell.
constexpr size_t kDenseViews = 32;

float VoteWeight(const ViewFeatures& features) {
  return std::pow(static_cast<float>(features.coarse.size()), -kCellPower) *
         std::exp(-kChanceWeight * features.chance);
}

}  // namespace

Index::Index(std::shared_ptr<const Model> model, Objects objects, uint64_t gallery_version)
    : model_(std::move(model)), objects_(std::move(objects)), gallery_version_(gallery_version) {
  if (model_->paper() != nullptr) return;
  std::vector<CellIndex::Entry> coarse;
  std::vector<CellIndex::Entry> fine;
  for (int object = 0; object < std::ssize(objects_); ++object) {
    const bool dense = objects_[object]->views.size() > kDenseViews;
    for (const KnownView& view : objects_[object]->views) {
      const ViewFeatures& features = view.features;
      const auto number = static_cast<uint32_t>(views_.size());
      const size_t place = &view - objects_[object]->views.data();
      views_.push_back({object, &view, VoteWeight(features)});
      for (const StoredCell& stored : features.fine) {
        if (!dense || (place + stored.x + stored.y) % 2 == 0) fine.push_back({&stored, number});
      }
      for (const StoredCell& stored : features.coarse) coarse.push_back({&stored, number});
      for (const StoredCell& stored : features.tilted) coarse.push_back({&stored, number});
    }
  }
  coarse_ = CellIndex(*model_, coarse);
  fine_ = CellIndex(*model_, fine);
}

}  // namespace ventral
