#include "core/recognition/presets/realtime_index.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/recognition/presets/realtime_analysis.h"

namespace ventral {
namespace {

// A view's votes are divided by its cell count to this power, and by how common its shape is.
constexpr float kCellPower = 1.1F;
constexpr float kChanceWeight = 4;

// Each view is another chance to draw votes. This keeps a snapshot's object from being crowded out
// by filmed ones.
constexpr float kViewsPower = 0.2F;

float CountedViews(const KnownObject& object) {
  constexpr size_t kFew = 8;  // Below this, other things matter more than the count.
  return std::max(kFew, object.views.size());
}

// `views` is the object's CountedViews over the gallery's mean.
float VoteWeight(const ViewFeatures& features, float views) {
  return std::pow(static_cast<float>(features.coarse.size()), -kCellPower) *
         std::exp(-kChanceWeight * features.chance) * std::pow(views, -kViewsPower);
}

}  // namespace

RealtimeIndex::RealtimeIndex(std::shared_ptr<const RealtimeModel> model, IndexContents contents)
    : Index(std::move(contents)),
      model_(std::move(model)),
      cells_(kTables.size(), CellIndex(model_->vocabulary())) {
  std::map<const Segment*, size_t> used_views;
  float all_views = 0;
  for (const auto& object : objects()) {
    used_views[object->segment.get()] += object->views.size();
    all_views += CountedViews(*object);
  }
  // In a segment that is mostly out of use, a search would read too few of the others' cells.
  const auto is_loose = [&](const KnownObject& object) {
    return !object.segment || 2 * used_views[object.segment.get()] < object.segment->views;
  };

  std::vector<std::pair<const Segment*, uint32_t>> segments;  // And their first views' numbers.
  KnownObjects loose;
  std::vector<NumberedView> loose_views;
  for (int number = 0; number < std::ssize(objects()); ++number) {
    const KnownObject& object = *objects()[number];
    const float views = CountedViews(object) * objects().size() / all_views;
    const auto numbered = [&](const KnownView& view) {
      return NumberedView{&view, number, VoteWeight(view.features, views)};
    };
    if (is_loose(object)) {
      loose.push_back(objects()[number]);
      std::ranges::transform(object.views, std::back_inserter(loose_views), numbered);
      continue;
    }
    auto own = std::ranges::find(segments, object.segment.get(), [](auto& s) { return s.first; });
    if (own == segments.end()) {
      own = segments.emplace(own, object.segment.get(), views_.size());
      views_.resize(views_.size() + object.segment->views);
    }
    std::ranges::transform(object.views, &views_[own->second + object.first_number], numbered);
  }
  const auto recent = segments.empty() || !loose.empty() ? MakeSegment(*model_, loose) : nullptr;
  if (recent) segments.emplace_back(recent.get(), views_.size());
  views_.insert(views_.end(), loose_views.begin(), loose_views.end());

  for (const auto& [segment, first_view] : segments) {
    std::vector<bool> in_use(segment->views);
    for (size_t i = 0; i < in_use.size(); ++i) in_use[i] = views_[first_view + i].view != nullptr;
    for (const Table table : kTables) cells_[table].Add(segment->tables[table], first_view, in_use);
    gists_.push_back({segment->gists, first_view});
  }
}

std::unique_ptr<Analysis> RealtimeIndex::Analyze(const cv::Mat& bgr, const Query& query) const {
  return std::make_unique<RealtimeAnalysis>(*this, bgr, query);
}

}  // namespace ventral
