#include "core/recognition/glance.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/error.h"
#include "core/recognition/detection.h"
#include "core/recognition/ranking.h"

namespace ventral {
namespace {

constexpr int kMaxFrameSide = 32'000;  // OpenCV warps with 16-bit coordinates.
constexpr int kDefaultSizeDivisor = 5;

void Require(bool holds, const std::string& rule) {
  if (!holds) throw Error(Error::Code::kInvalidArgument, rule);
}

// Checks the query, and returns the part of the frame to look at.
cv::Rect CheckedRegion(const Index& index, cv::Size frame, const Query& query) {
  Require(!frame.empty() && std::max(frame.width, frame.height) <= kMaxFrameSide,
          "a frame's sides must be from 1 to " + std::to_string(kMaxFrameSide) + " pixels");
  Require(query.threshold >= 0 && query.threshold <= 1,
          "threshold is " + std::to_string(query.threshold) + " but must be from 0 to 1");
  const int min_size = query.min_size.value_or(kSmallestMinSize);
  Require(min_size >= kSmallestMinSize, "min_size is " + std::to_string(min_size) +
                                            " but must be at least " +
                                            std::to_string(kSmallestMinSize));
  for (const std::string& label : query.labels) {
    if (std::ranges::find(index.objects(), label, &KnownObject::label) == index.objects().end()) {
      throw Error(Error::Code::kNotFound, "labels names \"" + label + "\", which is not enrolled");
    }
  }
  const cv::Rect region = query.region.value_or(cv::Rect({}, frame));
  Require(region.x >= 0 && region.y >= 0 && !region.empty() &&
              region.width <= frame.width - region.x && region.height <= frame.height - region.y,
          "region must have an area and lie within the frame, which is " +
              std::to_string(frame.width) + " x " + std::to_string(frame.height));
  return region;
}

}  // namespace

Glance::Glance(std::shared_ptr<const Index> index, const cv::Mat& bgr, Query query)
    : index_(std::move(index)),
      query_(std::move(query)),
      region_(CheckedRegion(*index_, bgr.size(), query_)),
      retina_(bgr(region_)) {
  const int usual = std::max(kSmallestMinSize, std::min(bgr.cols, bgr.rows) / kDefaultSizeDivisor);
  sizes_ = query_.task == Query::Task::kClassify
               ? RankingSizes(region_.size())
               : SearchSizes(region_.size(), query_.min_size.value_or(usual));
}

void Glance::RunV1() {
  for (const cv::Size size : sizes_) {
    activity_.emplace_back().v1 = index_->model().cortex().v1.Respond(retina_.Resize(size));
  }
}

void Glance::RunV2() {
  for (Activity& level : activity_) level.v2 = index_->model().cortex().v2.Respond(level.v1);
}

void Glance::RunV4() {
  for (Activity& level : activity_) level.v4 = index_->model().cortex().v4.Respond(level.v2);
}

Pyramid Glance::ReadOut() const {
  Pyramid pyramid{region_.size(), {}};
  for (const Activity& level : activity_) {
    pyramid.levels.push_back(index_->model().readout().Read(level));
  }
  return pyramid;
}

Answer Glance::Conclude() {
  Answer answer;
  if (index_->objects().empty()) return answer;
  const auto unwanted = [&](const auto& result) {
    return !query_.labels.empty() && std::ranges::count(query_.labels, result.label) == 0;
  };
  if (query_.task == Query::Task::kClassify) {
    answer.ranking = ScoreRanking(*index_, Rank(*index_, retina_, ReadOut()));
    answer.known = !unwanted(answer.ranking[0]) && answer.ranking[0].score >= query_.threshold;
    std::erase_if(answer.ranking, unwanted);
  } else {
    answer.detections = Decide(*index_, FindMatches(*index_, retina_, ReadOut()));
    std::erase_if(answer.detections, [&](const Detection& detection) {
      return unwanted(detection) || detection.score < query_.threshold;
    });
    for (Detection& detection : answer.detections) detection.box += region_.tl();
  }
  return answer;
}

Answer Look(std::shared_ptr<const Index> index, const cv::Mat& bgr, const Query& query) {
  Glance glance(std::move(index), bgr, query);
  glance.RunV1();
  glance.RunV2();
  glance.RunV4();
  return glance.Conclude();
}

}  // namespace ventral
