#include "core/recognition/presets/realtime_analysis.h"

#include <algorithm>

#include "core/base/numeric/parallel_for.h"
#include "core/recognition/search/detection.h"
#include "core/recognition/search/explanation.h"
#include "core/recognition/search/rivals.h"
#include "core/recognition/verify/it_display.h"

namespace ventral {
namespace {

constexpr float kSureRankingLogOdds = 1;  // Below it, the object may only be tilted.
constexpr float kUprightMargin = 1.1F;    // For the error in a match's size.

}  // namespace

RealtimeAnalysis::RealtimeAnalysis(const RealtimeIndex& index, const cv::Mat& bgr,
                                   const Query& query)
    : model_(index.model()),
      query_(query),
      picture_(bgr),
      sizes_(query.task == Query::Task::kClassify
                 ? RankingSizes(bgr.size())
                 : SearchSizes(bgr.size(), query.min_size.value_or(UsualMinSize(bgr.size())))) {
  if (query.task == Query::Task::kRecognize && !query.activity && !query.candidates &&
      query.explain.empty()) {
    partial_ = PartialSearch::Plan(query.memory, index, picture_, sizes_);
  }
  if (partial_) windows_ = partial_->Windows();
  for (size_t level = 0; !partial_ && level < sizes_.size(); ++level) {
    const cv::Rect whole({}, sizes_[level] / kCellPixels);
    windows_.push_back({level, whole, whole});
  }
  activity_.resize(windows_.size());
}

void RealtimeAnalysis::RunV1() {
  ParallelFor(windows_.size(), [&](size_t i) {
    const auto& [level, seen, kept] = windows_[i];
    const cv::Rect pixels(seen.tl() * kCellPixels, seen.br() * kCellPixels);
    activity_[i].v1 = model_.cortex().v1.Respond(picture_.Resize(sizes_[level], pixels));
  });
}

void RealtimeAnalysis::RunV2() {
  ParallelFor(windows_.size(),
              [&](size_t i) { activity_[i].v2 = model_.cortex().v2.Respond(activity_[i].v1); });
}

void RealtimeAnalysis::RunV4() {
  ParallelFor(windows_.size(),
              [&](size_t i) { activity_[i].v4 = model_.cortex().v4.Respond(activity_[i].v2); });
}

CellPyramid RealtimeAnalysis::ReadOut() const {
  std::vector<CellGrid> grids(windows_.size());
  ParallelFor(windows_.size(), [&](size_t i) {
    const auto& [level, seen, kept] = windows_[i];
    grids[i] = query_.task == Query::Task::kRecognize && IsCheckered(sizes_[level] / kCellPixels)
                   ? model_.readout().ReadCheckered(activity_[i], seen.x + seen.y)
                   : model_.readout().Read(activity_[i]);
  });
  if (!partial_) return {picture_.size(), std::move(grids)};
  CellPyramid pyramid = partial_->earlier_cells();
  for (size_t i = 0; i < windows_.size(); ++i) pyramid.Overwrite(windows_[i], grids[i]);
  return pyramid;
}

Answer RealtimeAnalysis::Search(const Index& index) const {
  const auto& own = dynamic_cast<const RealtimeIndex&>(index);
  const Examiner examiner(own, picture_);
  const auto memory = std::make_shared<SearchMemory>();
  std::vector<Match> matches = partial_ ? partial_->Run(examiner, ReadOut(), *memory)
                                        : RunFullSearch(examiner, ReadOut(), *memory);
  Answer answer;
  if (query_.remember) answer.memory = memory;
  if (query_.candidates) {
    for (const Match& match : matches) {
      answer.candidates.push_back(
          {own.objects()[match.object]->label, match.box, match.it_patch != nullptr});
    }
  }
  const std::vector<Match> weighed = WithRivals(examiner, matches);
  answer.detections = Decide(examiner, weighed);
  if (const auto shown = query_.activity ? Show() : nullptr) {
    answer.activity = std::make_shared<const Activity>(
        Activity{shown->v1, shown->v2, shown->v4,
                 ShowIt(weighed, picture_.size(), {shown->v4.width(), shown->v4.height()})});
  }
  if (!query_.explain.empty()) {
    std::erase_if(matches, [](const Match& match) { return match.it_patch != nullptr; });
    matches.insert(matches.end(), weighed.begin(), weighed.end());
    answer.explained = Explain(examiner, memory->pyramid, memory->lookup.neighbors, query_, matches,
                               answer.detections);
  }
  return answer;
}

Ranking RealtimeAnalysis::RankLabels(const RealtimeIndex& index) const {
  return Rank(index, picture_, ReadOut());
}

// Only the search's cells are stored at every tilt.
std::optional<Ranking> RealtimeAnalysis::RankUpright(const RealtimeIndex& index) const {
  const cv::Size size = picture_.size();
  Query query;
  query.min_size = std::max({size.width, size.height, 2}) / 2;
  RealtimeAnalysis search(index, picture_.picture(), query);
  RunAreas(search);
  const std::optional<Match> best = FindTilted(Examiner(index, picture_), search.ReadOut());
  if (!best) return std::nullopt;
  query.task = Query::Task::kClassify;
  const Pose turn = Pose::Similar(1, best->pose.TiltDegrees(), best->pose.offset);
  const int side =
      std::min(cvRound(kUprightMargin * best->pose.Scale()), std::max(size.width, size.height));
  RealtimeAnalysis upright(index, picture_.Sample(turn, {side, side}), query);
  RunAreas(upright);
  return upright.RankLabels(index);
}

std::vector<LabelScore> RealtimeAnalysis::Classify(const Index& index) const {
  const auto& own = dynamic_cast<const RealtimeIndex&>(index);
  Ranking ranking = RankLabels(own);
  if (ranking.log_odds < kSureRankingLogOdds) {
    std::optional<Ranking> upright = RankUpright(own);
    if (upright && upright->log_odds > ranking.log_odds) ranking = std::move(*upright);
  }
  return ScoreRanking(index, ranking.entries, ranking.log_odds, ranking.twins);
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
