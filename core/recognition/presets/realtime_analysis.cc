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

RealtimeAnalysis::RealtimeAnalysis(const RealtimeModel& model, const cv::Mat& bgr,
                                   const Query& query)
    : model_(model),
      query_(query),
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

Answer RealtimeAnalysis::Search(const Index& index) const {
  const auto& own = dynamic_cast<const RealtimeIndex&>(index);
  const Examiner examiner(own, picture_);
  std::vector<Match> matches = FindMatches(examiner, ReadOut());
  Answer answer;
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
    answer.explained = Explain(examiner, ReadOut(), query_, matches, answer.detections);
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
  query.min_size = std::max(size.width, size.height) / 2;
  RealtimeAnalysis search(model_, picture_.picture(), query);
  RunAreas(search);
  const std::optional<Match> best = FindTilted(Examiner(index, picture_), search.ReadOut());
  if (!best) return std::nullopt;
  query.task = Query::Task::kClassify;
  const Pose turn = Pose::Similar(1, best->pose.TiltDegrees(), best->pose.offset);
  const int side =
      std::min(cvRound(kUprightMargin * best->pose.Scale()), std::max(size.width, size.height));
  RealtimeAnalysis upright(model_, picture_.Sample(turn, {side, side}), query);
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
