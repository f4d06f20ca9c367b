#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "core/recognition/analysis.h"
#include "core/recognition/index.h"
#include "core/recognition/query.h"

namespace ventral {

// One query about one frame. It shares the frame's pixels, which must not change meanwhile.
class Glance {
 public:
  // Throws Error, naming the field, when the query does not fit the frame or the index.
  Glance(std::shared_ptr<const Index> index, const cv::Mat& bgr, Query query);

  // Run its areas, and then conclude.
  [[nodiscard]] Analysis& analysis() { return *analysis_; }

  [[nodiscard]] Answer Conclude() const { return Conclude(*index_); }
  // What another gallery makes of the same activity. Its index must be of the same model.
  [[nodiscard]] Answer Conclude(const Index& index) const;

 private:
  [[nodiscard]] Answer Recognize(const Index& index) const;

  std::shared_ptr<const Index> index_;
  Query query_;
  cv::Size frame_;
  cv::Rect region_;
  std::unique_ptr<Analysis> analysis_;
};

// All the steps at once.
Answer Look(std::shared_ptr<const Index> index, const cv::Mat& bgr, const Query& query = {});

}  // namespace ventral
