#include "core/recognition/index.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/gallery/label.h"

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

Index::Index(std::shared_ptr<const Model> model, Objects objects, uint64_t gallery_version,
             std::vector<DamagedView> damaged_views)
    : model_(std::move(model)),
      objects_(std::move(objects)),
      gallery_version_(gallery_version),
      damaged_views_(std::move(damaged_views)) {
  if (model_->paper() != nullptr) return;
  for (int object = 0; object < std::ssize(objects_); ++object) {
    for (const KnownView& view : objects_[object]->views) {
      views_.push_back({object, &view, VoteWeight(view.features)});
    }
  }
  const auto file_coarse = [&](const CellIndex::File& file) {
    for (uint32_t number = 0; number < views_.size(); ++number) {
      const ViewFeatures& features = views_[number].view->features;
      for (const StoredCell& stored : features.coarse) file(stored, number);
      for (const StoredCell& stored : features.tilted) file(stored, number);
    }
  };
  const auto file_fine = [&](const CellIndex::File& file) {
    for (uint32_t number = 0; number < views_.size(); ++number) {
      const KnownView* view = views_[number].view;
      const std::vector<KnownView>& siblings = objects_[views_[number].object]->views;
      const bool dense = siblings.size() > kDenseViews;
      for (const StoredCell& stored : view->features.fine) {
        if (!dense || (view - siblings.data() + stored.x + stored.y) % 2 == 0) file(stored, number);
      }
    }
  };
  tbb::parallel_invoke([&] { coarse_ = CellIndex(*model_, file_coarse); },
                       [&] { fine_ = CellIndex(*model_, file_fine); });
}

bool Index::Has(const std::string& label) const {
  return std::ranges::find(objects_, label, &KnownObject::label) != objects_.end();
}

std::optional<std::string> Index::Spell(const std::string& label) const {
  if (Has(label)) return label;
  std::vector<std::string> labels;
  labels.reserve(objects_.size());
  for (const auto& object : objects_) labels.push_back(object->label);
  return MatchLabel(label, labels);
}

}  // namespace ventral
