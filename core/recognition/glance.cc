#include "core/recognition/glance.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/error.h"
#include "core/base/numeric/parallel_for.h"
#include "core/recognition/search/detection.h"
#include "core/recognition/classify/ranking.h"
#include "core/recognition/search/rivals.h"
#include "core/recognition/classify/signatures.h"

namespace ventral {
namespace {

constexpr int kMaxFrameSide = 32'000;  // OpenCV warps with 16-bit coordinates.

constexpr int kMostShownColumns = 2500;  // Of V4, for display: about 600 kB with the other areas.

void Require(bool holds, const std::string& rule) {
  if (!holds) throw Error(Error::Code::kInvalidArgument, rule);
}

// Checks the query, and returns the part of the frame to look at.
cv::Rect CheckedRegion(cv::Size frame, const Query& query) {
  Require(!frame.empty() && std::max(frame.width, frame.height) <= kMaxFrameSide,
          "a frame's sides must be from 1 to " + std::to_string(kMaxFrameSide) + " pixels");
  Require(query.threshold >= 0 && query.threshold <= 1,
          "threshold is " + std::to_string(query.threshold) + " but must be from 0 to 1");
  const int min_size = query.min_size.value_or(kSmallestMinSize);
  Require(min_size >= kSmallestMinSize, "min_size is " + std::to_string(min_size) +
                                            " but must be at least " +
                                            std::to_string(kSmallestMinSize));
  const cv::Rect asked = query.region.value_or(cv::Rect({}, frame));
  // In doubles, since the far corner of a wild box overflows an int.
  const cv::Rect region = cv::Rect2d(asked) & cv::Rect2d({}, cv::Size2d(frame));
  Require(!region.empty(), "region must cover part of the frame, which is " +
                               std::to_string(frame.width) + " x " + std::to_string(frame.height));
  return region;
}

Query WithStoredLabels(const Index& index, Query query) {
  for (std::string& label : query.labels) {
    const std::optional<std::string> stored = index.Spell(label);
    if (!stored)
      throw Error(Error::Code::kNotFound, "labels names \"" + label + "\", which is not enrolled");
    label = *stored;
  }
  return query;
}

}  // namespace

Glance::Glance(std::shared_ptr<const Index> index, const cv::Mat& bgr, Query query)
    : index_(std::move(index)),
      query_(WithStoredLabels(*index_, std::move(query))),
      region_(CheckedRegion(bgr.size(), query_)),
      picture_(bgr(region_)) {
  if (index_->model().paper() != nullptr) {
    if (query_.task == Query::Task::kClassify) return;
    throw Error(Error::Code::kFailedPrecondition,
                "the paper model cannot search a frame: use classify, or a realtime model");
  }
  sizes_ =
      query_.task == Query::Task::kClassify
          ? RankingSizes(region_.size())
          : SearchSizes(region_.size(), query_.min_size.value_or(UsualMinSize(region_.size())));
  activity_.resize(sizes_.size());
}

void Glance::RunV1() {
  if (const PaperWeights* paper = index_->model().paper()) {
    sheet_ = RespondPaperV1(paper->v1, PaperInput(picture_.picture()));
  }
  ParallelFor(sizes_.size(), [&](size_t i) {
    activity_[i].v1 = index_->model().cortex().v1.Respond(picture_.Resize(sizes_[i]));
  });
}

void Glance::RunV2() {
  if (const PaperWeights* paper = index_->model().paper()) {
    sheet_ = RespondPaperArea(kPaperV2, paper->v2, sheet_);
  }
  ParallelFor(sizes_.size(), [&](size_t i) {
    activity_[i].v2 = index_->model().cortex().v2.Respond(activity_[i].v1);
  });
}

void Glance::RunV4() {
  if (const PaperWeights* paper = index_->model().paper()) {
    sheet_ = RespondPaperArea(kPaperV4, paper->v4, sheet_);
  }
  ParallelFor(sizes_.size(), [&](size_t i) {
    activity_[i].v4 = index_->model().cortex().v4.Respond(activity_[i].v2);
  });
}

void Glance::RunAreas() {
  RunV1();
  RunV2();
  RunV4();
}

CellPyramid Glance::ReadOut() const {
  CellPyramid pyramid{region_.size(), std::vector<CellGrid>(sizes_.size())};
  ParallelFor(sizes_.size(), [&](size_t i) {
    pyramid.levels[i] = index_->model().readout().Read(activity_[i]);
  });
  return pyramid;
}

std::vector<LabelScore> Glance::Classify(const Index& index) const {
  if (const PaperWeights* paper = index.model().paper()) {
    const NearestObjects nearest =
        CompareSignatures(index.objects(), PaperSignature(*paper, sheet_));
    std::vector<Ranking::Entry> entries;
    for (const auto& [similarity, object] : nearest.similarities) {
      entries.push_back({object, std::exp(similarity)});
    }
    return ScoreRanking(index, entries, paper->ranking.LogOdds(nearest.Measure()), 0);
  }
  const Ranking ranking = Rank(index, picture_, ReadOut());
  return ScoreRanking(index, ranking.entries,
                      index.model().weights().ranking.LogOdds(ranking.evidence), ranking.twins);
}

Answer Glance::Conclude(const Index& index) const {
  Answer answer;
  if (query_.activity && !activity_.empty()) {
    const auto shown =
        std::ranges::find_if(activity_.begin(), activity_.end() - 1, [](const Activity& level) {
          return level.v4.width() * level.v4.height() <= kMostShownColumns;
        });
    answer.activity = std::make_shared<const Activity>(*shown);
  }
  if (index.objects().empty()) return answer;
  const auto unwanted = [&](const auto& result) {
    return !query_.labels.empty() && std::ranges::count(query_.labels, result.label) == 0;
  };
  if (query_.task == Query::Task::kClassify) {
    answer.ranking = Classify(index);
    answer.known = !unwanted(answer.ranking[0]) && answer.ranking[0].score >= query_.threshold;
    std::erase_if(answer.ranking, unwanted);
  } else {
    answer.detections =
        Decide(index, WithRivals(index, picture_, FindMatches(index, picture_, ReadOut())));
    std::erase_if(answer.detections, [&](const Detection& detection) {
      return unwanted(detection) || detection.score < query_.threshold;
    });
    for (Detection& detection : answer.detections) detection.box += region_.tl();
  }
  return answer;
}

Answer Look(std::shared_ptr<const Index> index, const cv::Mat& bgr, const Query& query) {
  Glance glance(std::move(index), bgr, query);
  glance.RunAreas();
  return glance.Conclude();
}

}  // namespace ventral
