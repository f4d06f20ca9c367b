#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/image_pyramid.h"
#include "core/base/geometry/pose.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/views/view_features.h"

namespace ventral {

// A second look at one place: the frame redrawn so that a view in that pose would stand upright in
// the middle, at the scale of its pattern. Positions are in cells from the center.
class RectifiedPatch {
 public:
  // Covers `pattern`, which has `cells_long` cells to a view unit, and `margin` cells around it.
  RectifiedPatch(const RealtimeModel& model, const ImagePyramid& picture, const Pose& pose,
                 const Pattern& pattern, int cells_long, int margin);

  // The view's pose in the frame, given a map from its pattern's positions to those here.
  [[nodiscard]] Pose PoseOf(const Pose& shift) const;

  [[nodiscard]] bool IsInFrame(cv::Point2f position) const;
  [[nodiscard]] const cv::Mat& pixels() const { return pixels_; }
  [[nodiscard]] const CellThresholds& thresholds() const { return thresholds_; }
  [[nodiscard]] cv::Size half() const { return half_; }
  [[nodiscard]] const std::vector<CellBlock>& blocks() const { return blocks_; }

 private:
  CellThresholds thresholds_;
  Pose to_frame_;
  int cells_long_;
  cv::Size frame_;
  cv::Size half_;
  cv::Mat pixels_;
  std::vector<CellBlock> blocks_;
};

}  // namespace ventral
