#include "core/recognition/presets/realtime_index.h"

#include <tbb/parallel_invoke.h>

#include <cmath>

#include "core/recognition/presets/realtime_analysis.h"

namespace ventral {
namespace {

// A view's votes are divided by its cell count to this power, and by how common its shape is.
constexpr float kCellPower = 1.1F;
constexpr float kChanceWeight = 4;
// Past this many views, neighbors repeat each other, and each files only every second cell.
constexpr size_t kDenseViews = 32;

float VoteWeight(const ViewFeatures& features) {
  return std::pow(static_cast<float>(features.coarse.size()), -kCellPower) *
         std::exp(-kChanceWeight * features.chance);
}

}  // namespace

RealtimeIndex::RealtimeIndex(std::shared_ptr<const RealtimeModel> model, IndexContents contents)
    : Index(std::move(contents)), model_(std::move(model)) {
  for (int object = 0; object < std::ssize(objects()); ++object) {
    for (const KnownView& view : objects()[object]->views) {
      views_.push_back({object, &view, VoteWeight(view.features)});
    }
  }
  const auto file_coarse = [&](Pattern ViewFeatures::*upright, Pattern ViewFeatures::*tilted) {
    return [=, this](const CellIndex::File& file) {
      for (uint32_t number = 0; number < views_.size(); ++number) {
        const ViewFeatures& features = views_[number].view->features;
        for (const StoredCell& stored : features.*upright) file(stored, number);
        for (const StoredCell& stored : features.*tilted) file(stored, number);
      }
    };
  };
  const auto file_fine = [&](const CellIndex::File& file) {
    for (uint32_t number = 0; number < views_.size(); ++number) {
      const KnownView* view = views_[number].view;
      const std::vector<KnownView>& siblings = objects()[views_[number].object]->views;
      const bool dense = siblings.size() > kDenseViews;
      for (const StoredCell& stored : view->features.fine) {
        if (!dense || (view - siblings.data() + stored.x + stored.y) % 2 == 0) file(stored, number);
      }
    }
  };
  const auto build = [&](const auto& for_each_cell) {
    return CellIndex(model_->vocabulary(), model_->thresholds().outline_bonus, for_each_cell);
  };
  tbb::parallel_invoke(
      [&] { coarse_ = build(file_coarse(&ViewFeatures::coarse, &ViewFeatures::tilted)); },
      [&] { gray_ = build(file_coarse(&ViewFeatures::gray, &ViewFeatures::gray_tilted)); },
      [&] { fine_ = build(file_fine); });
}

std::unique_ptr<Analysis> RealtimeIndex::Analyze(const cv::Mat& bgr, const Query& query) const {
  return std::make_unique<RealtimeAnalysis>(*this, bgr, query);
}

}  // namespace ventral
