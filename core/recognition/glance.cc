#include "core/recognition/glance.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/error.h"
#include "core/recognition/rescale.h"
#include "core/recognition/views/known_object.h"

namespace ventral {
namespace {

constexpr int kMaxFrameSide = 32'000;  // OpenCV warps with 16-bit coordinates.

// Checks the query, and returns the part of the frame to look at.
cv::Rect CheckedRegion(cv::Size frame, const Query& query) {
  Require(!frame.empty() && std::max(frame.width, frame.height) <= kMaxFrameSide,
          "a frame's sides must be from 1 to " + std::to_string(kMaxFrameSide) + " pixels");
  const float threshold = query.threshold.value_or(0);
  Require(threshold >= 0 && threshold <= 1,
          "threshold is " + std::to_string(threshold) + " but must be from 0 to 1");
  CheckSensor(frame, query.intrinsics, query.depth);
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
  const auto spell = [&](const char* field, std::string& label) {
    const std::optional<std::string> stored = index.Spell(label);
    if (!stored)
      throw Error(Error::Code::kNotFound,
                  field + (" names \"" + label) + "\", which is not enrolled");
    label = *stored;
  };
  for (std::string& label : query.labels) spell("labels", label);
  if (!query.explain.empty()) spell("explain", query.explain);
  return query;
}

}  // namespace

Glance::Glance(std::shared_ptr<const Index> index, const cv::Mat& bgr, Query query)
    : index_(std::move(index)),
      query_(WithStoredLabels(*index_, std::move(query))),
      frame_(bgr.size()),
      region_(CheckedRegion(bgr.size(), query_)),
      analysis_(index_->Analyze(bgr(region_), query_)) {}

Answer Glance::Conclude(const Index& index) const {
  Answer answer = index.objects().empty() ? Answer() : Recognize(index);
  if (query_.activity && !answer.activity) answer.activity = analysis_->Show();
  return answer;
}

Answer Glance::Recognize(const Index& index) const {
  Answer answer;
  const auto unwanted = [&](const auto& result) {
    return !query_.labels.empty() && std::ranges::count(query_.labels, result.label) == 0;
  };
  if (query_.task == Query::Task::kClassify) {
    answer.ranking = analysis_->Classify(index);
    answer.known =
        !unwanted(answer.ranking[0]) &&
        answer.ranking[0].score >=
            ThresholdFor(index.Find(answer.ranking[0].label)->properties, query_.threshold);
    std::erase_if(answer.ranking, unwanted);
  } else {
    answer = analysis_->Search(index);
    std::erase_if(answer.detections, [&](const Detection& detection) {
      return unwanted(detection) ||
             detection.score < std::min(ThresholdFor(detection.properties, query_.threshold),
                                        query_.also_from.value_or(1));
    });
    Rescale(answer, region_.size(), region_);
    for (Detection& detection : answer.detections) {
      if (query_.intrinsics)
        detection.placement = PlaceInSpace(detection, frame_, *query_.intrinsics, query_.depth);
    }
  }
  return answer;
}

Answer Look(std::shared_ptr<const Index> index, const cv::Mat& bgr, const Query& query) {
  Glance glance(std::move(index), bgr, query);
  RunAreas(glance.analysis());
  return glance.Conclude();
}

}  // namespace ventral
