#include "core/recognition/glance.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/error.h"

namespace ventral {
namespace {

constexpr int kMaxFrameSide = 32'000;  // OpenCV warps with 16-bit coordinates.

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
      analysis_(index_->Analyze(bgr(region_), query_)) {}

Answer Glance::Conclude(const Index& index) const {
  Answer answer;
  if (query_.activity) answer.activity = analysis_->Show();
  if (index.objects().empty()) return answer;
  const auto unwanted = [&](const auto& result) {
    return !query_.labels.empty() && std::ranges::count(query_.labels, result.label) == 0;
  };
  if (query_.task == Query::Task::kClassify) {
    answer.ranking = analysis_->Classify(index);
    answer.known = !unwanted(answer.ranking[0]) && answer.ranking[0].score >= query_.threshold;
    std::erase_if(answer.ranking, unwanted);
  } else {
    Answer found = analysis_->Search(index);
    answer.detections = std::move(found.detections);
    answer.candidates = std::move(found.candidates);
    for (CandidatePlace& candidate : answer.candidates) candidate.box += region_.tl();
    std::erase_if(answer.detections, [&](const Detection& detection) {
      return unwanted(detection) || detection.score < query_.threshold;
    });
    for (Detection& detection : answer.detections) detection.box += region_.tl();
  }
  return answer;
}

Answer Look(std::shared_ptr<const Index> index, const cv::Mat& bgr, const Query& query) {
  Glance glance(std::move(index), bgr, query);
  RunAreas(glance.analysis());
  return glance.Conclude();
}

}  // namespace ventral
