#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/recognition/index.h"
#include "core/recognition/search/cell_pyramid.h"
#include "core/recognition/query.h"
#include "core/base/geometry/image_pyramid.h"

namespace ventral {

// One frame on its way through the model. Call the steps once each, in order, from any thread.
// It shares the frame's pixels, which must not change meanwhile.
class Glance {
 public:
  // Throws Error, naming the field, when the query does not fit the frame or the index.
  Glance(std::shared_ptr<const Index> index, const cv::Mat& bgr, Query query);

  void RunV1();
  void RunV2();
  void RunV4();
  void RunAreas();  // Those three at once.
  [[nodiscard]] Answer Conclude() const { return Conclude(*index_); }

  // What another gallery makes of the same activity. Its index must be of the same model.
  [[nodiscard]] Answer Conclude(const Index& index) const;

  // What Conclude works from, for calibration. Ready after RunV4.
  [[nodiscard]] const ImagePyramid& picture() const { return picture_; }
  [[nodiscard]] CellPyramid ReadOut() const;

 private:
  [[nodiscard]] std::vector<LabelScore> Classify(const Index& index) const;

  std::shared_ptr<const Index> index_;
  Query query_;
  cv::Rect region_;
  ImagePyramid picture_;
  std::vector<cv::Size> sizes_;
  std::vector<Activity> activity_;  // For each size.
  cv::Mat sheet_;                   // The `paper` preset's latest area.
};

// All the steps at once.
Answer Look(std::shared_ptr<const Index> index, const cv::Mat& bgr, const Query& query = {});

}  // namespace ventral
