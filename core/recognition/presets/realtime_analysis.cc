#include "core/recognition/presets/realtime_analysis.h"

#include <algorithm>

#include "core/base/numeric/parallel_for.h"
#include "core/recognition/classify/ranking.h"
#include "core/recognition/search/detection.h"
#include "core/recognition/search/rivals.h"
#include "core/recognition/verify/verifier.h"

namespace ventral {

RealtimeAnalysis::RealtimeAnalysis(const RealtimeModel& model, const cv::Mat& bgr,
                                   const Query& query)
    : model_(model),
      picture_(bgr),
      sizes_(query.task == Query::Task::kClassify
                 ? RankingSizes(bgr.size())
                 : SearchSizes(bgr.size(), query.min_size.value_or(UsualMinSize(bgr.size())))),
      activity_(sizes_.size()) {}

void RealtimeAnalysis::RunV1() {
  ParallelFor(sizes_.size(), [&](size_t i) {
    activity_[i].v1 = model_.cortex().v1.Respond(picture_.Resize(sizes_[i]));
  });
}

void RealtimeAnalysis::RunV2() {
  ParallelFor(sizes_.size(),
              [&](size_t i) { activity_[i].v2 = model_.cortex().v2.Respond(activity_[i].v1); });
}

void RealtimeAnalysis::RunV4() {
  ParallelFor(sizes_.size(),
              [&](size_t i) { activity_[i].v4 = model_.cortex().v4.Respond(activity_[i].v2); });
}

CellPyramid RealtimeAnalysis::ReadOut() const {
  CellPyramid pyramid{picture_.size(), std::vector<CellGrid>(sizes_.size())};
  ParallelFor(sizes_.size(),
              [&](size_t i) { pyramid.levels[i] = model_.readout().Read(activity_[i]); });
  return pyramid;
}

std::vector<Detection> RealtimeAnalysis::Search(const Index& index) const {
  const auto& own = dynamic_cast<const RealtimeIndex&>(index);
  return Decide(own, WithRivals(own, picture_, FindMatches(own, picture_, ReadOut())));
}

std::vector<LabelScore> RealtimeAnalysis::Classify(const Index& index) const {
  const Ranking ranking = Rank(dynamic_cast<const RealtimeIndex&>(index), picture_, ReadOut());
  return ScoreRanking(index, ranking.entries,
                      LogOdds(model_.weights().ranking, Flatten(ranking.evidence)), ranking.twins);
}

std::shared_ptr<const Activity> RealtimeAnalysis::Show() const {
  constexpr int kMostShownColumns = 2500;  // Of V4: about 600 kB with the other areas.
  if (activity_.empty()) return nullptr;
  return std::make_shared<const Activity>(
      *std::ranges::find_if(activity_.begin(), activity_.end() - 1, [](const Activity& level) {
        return level.v4.width() * level.v4.height() <= kMostShownColumns;
      }));
}

}  // namespace ventral
