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
  if (query.intrinsics && query.intrinsics->size.empty()) query.intrinsics->size = full;
  return query;
}

}  // namespace ventral
