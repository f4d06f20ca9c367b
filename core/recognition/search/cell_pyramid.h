#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "core/cortex/cell.h"

namespace ventral {

// A frame's cells at several scales, finest first.
struct CellPyramid {
  cv::Size frame;
  std::vector<CellGrid> levels;

  // Level by level, row by row.
  [[nodiscard]] std::vector<const Cell*> AllCells() const;
};

// Query::min_size where it is unset.
int UsualMinSize(cv::Size frame);

// The picture sizes at which every object from `min_size` pixels to the whole frame comes out near
// the coarse scale. Throws Error (kResourceExhausted) when that takes more pixels than the limit.
std::vector<cv::Size> SearchSizes(cv::Size frame, int min_size);

// The levels that the usual min_size searches, and then any finer ones. Each part gets places of
// its own, so that a search for small objects costs no large one.
std::vector<CellPyramid> SplitAtUsualSize(CellPyramid pyramid);

// The sizes at which an object that fills half the frame or more comes out near the fine scale.
std::vector<cv::Size> RankingSizes(cv::Size frame);

}  // namespace ventral
