#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/image_pyramid.h"
#include "core/base/geometry/pose.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/views/view_features.h"

namespace ventral {

// The looks that a place gets, in their order. Each costs more than the one before, or is worth
// its cost at fewer places.
enum class Scrutiny {
  kCoarse,  // V4's cells, with the view 64 pixels long.
  kGray,    // The same in a frame without color.
  kIt,      // IT's, at 128.
  kFine,    // V4's, at 128.
};

const Pattern& PatternFor(Scrutiny scrutiny, const ViewFeatures& view);

// A second look at one place: the frame redrawn so that a view in that pose would stand upright in
// the middle, at the scale of its pattern. Positions are in cells from the center.
class RectifiedPatch {
 public:
  // Covers the view's pattern, and a margin around it.
  RectifiedPatch(const RealtimeModel& model, const ImagePyramid& picture, const Pose& pose,
                 const ViewFeatures& view, Scrutiny scrutiny);

  // From IT's cells of that place, which are already there. It has no pixels.
  RectifiedPatch(const RealtimeModel& model, cv::Size frame, const Pose& pose, CellGrid it);

  // The view's pose in the frame, given a map from its pattern's positions to those here.
  [[nodiscard]] Pose PoseOf(const Pose& shift) const;
  // From the frame to the columns and rows of its grid.
  [[nodiscard]] Pose ToGrid() const {
    return Pose::Similar(1, 0, cv::Point(half_)) * to_frame_.Inverse();
  }
  // The number of its cell at a column and row, or of the nearest.
  [[nodiscard]] int NumberAt(cv::Point2f in_grid) const;
  [[nodiscard]] bool IsInFrame(cv::Point2f position) const;

  [[nodiscard]] Scrutiny scrutiny() const { return scrutiny_; }
  [[nodiscard]] const cv::Mat& pixels() const { return pixels_; }
  [[nodiscard]] const CellThresholds& thresholds() const { return thresholds_; }
  [[nodiscard]] cv::Size half() const { return half_; }
  [[nodiscard]] const CellGrid& grid() const { return grid_; }
  [[nodiscard]] const std::vector<CellBlock>& blocks() const { return blocks_; }
  [[nodiscard]] const std::vector<CellBlock>& tail_blocks() const { return tail_blocks_; }

 private:
  Scrutiny scrutiny_;
  CellThresholds thresholds_;
  int cells_long_;
  Pose to_frame_;
  cv::Size frame_;
  cv::Size half_;
  cv::Mat pixels_;
  CellGrid grid_;
  std::vector<CellBlock> blocks_;
  std::vector<CellBlock> tail_blocks_;
};

}  // namespace ventral
