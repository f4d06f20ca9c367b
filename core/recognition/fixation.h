#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/cortex/model.h"
#include "core/recognition/pose.h"
#include "core/recognition/retina.h"
#include "core/recognition/view_features.h"

namespace ventral {

// A second look at one place: the frame redrawn so that a view in that pose would stand upright in
// the middle, at the scale of its pattern. Positions are in cells from the center.
class Fixation {
 public:
  // Covers `pattern`, which has `cells_long` cells to a view unit, and `margin` cells around it.
  Fixation(const Model& model, const Retina& retina, const Pose& pose, const Pattern& pattern,
           int cells_long, int margin);

  // The view's pose in the frame, given a map from its pattern's positions to those here.
  [[nodiscard]] Pose PoseOf(const Pose& shift) const;

  [[nodiscard]] bool IsInFrame(cv::Point2f position) const;
  [[nodiscard]] const cv::Mat& pixels() const { return pixels_; }
  [[nodiscard]] cv::Size half() const { return half_; }
  [[nodiscard]] const std::vector<CellBlock>& blocks() const { return blocks_; }

 private:
  Pose to_frame_;
  int cells_long_;
  cv::Size frame_;
  cv::Size half_;
  cv::Mat pixels_;
  std::vector<CellBlock> blocks_;
};

// How far above chance each cell of a pattern matches each cell of a fixation, where 1 is the
// similarity of a cell to itself.
class Comparison {
 public:
  Comparison(const Pattern& pattern, const Fixation& fixation);

  [[nodiscard]] const Pattern& pattern() const { return *pattern_; }

  // At the fixation's cell whose top left corner is (x, y).
  [[nodiscard]] float At(size_t cell, int x, int y) const {
    if (x < -half_.width || x >= half_.width || y < -half_.height || y >= half_.height) {
      return kUnseen;
    }
    const int place = (y + half_.height) * 2 * half_.width + x + half_.width;
    return (similarities_[cell * pitch_ + place] - (*pattern_)[cell].chance) * (1 / kSameCell);
  }

  // Interpolated at a position.
  [[nodiscard]] float Exactly(size_t cell, cv::Point2f position) const;

  // The best within about a cell of a position, less a penalty for the distance.
  [[nodiscard]] float Near(size_t cell, cv::Point2f position) const;

 private:
  static constexpr float kUnseen = -0.3F;  // About what an unrelated cell gets.

  const Pattern* pattern_;
  cv::Size half_;
  size_t pitch_;
  std::vector<int32_t> similarities_;
};

}  // namespace ventral
