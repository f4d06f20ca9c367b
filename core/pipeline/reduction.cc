#include "core/pipeline/reduction.h"

#include <algorithm>

#include "core/recognition/search/cell_pyramid.h"

namespace ventral {

int EnoughSide(cv::Size size, const Query& query) {
  constexpr int64_t kObjectPixels = 96;  // What the smallest object keeps, as at 640 x 480.
  constexpr int kRankingPixels = 400;    // An object in a third of it is still at the fine scale.
  if (query.region) return 0;
  if (query.task == Query::Task::kClassify) return kRankingPixels;
  const int min_size = std::max(1, query.min_size.value_or(UsualMinSize(size)));
  const int longest = std::max(size.width, size.height);
  return min_size <= kObjectPixels
             ? 0
             : std::max<int>(kRankingPixels, longest * kObjectPixels / min_size);
}

Query ReduceQuery(Query query, cv::Size full, cv::Size reduced) {
  if (query.min_size && query.task == Query::Task::kRecognize) {
    query.min_size = int64_t{*query.min_size} * reduced.width / full.width;
  }
  return query;
}

Answer RestoreAnswer(Answer answer, cv::Size full, cv::Size reduced) {
  const auto restore = [&](cv::Point point) {
    return cv::Point(int64_t{point.x} * full.width / reduced.width,
                     int64_t{point.y} * full.height / reduced.height);
  };
  const auto restore_boxes = [&](auto& found) {
    for (auto& one : found) one.box = {restore(one.box.tl()), restore(one.box.br())};
  };
  restore_boxes(answer.detections);
  restore_boxes(answer.candidates);
  return answer;
}

}  // namespace ventral
