#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "core/cortex/cell.h"

namespace ventral {

inline cv::Size SizeOf(const CellGrid& grid) { return {grid.columns, grid.rows}; }

// A part of one level of a pyramid, in its cells.
struct Window {
  size_t level;
  cv::Rect seen;  // What the areas run on.
  cv::Rect kept;  // Within that: the cells that have their surroundings.
};

// A frame's cells at several scales, finest first.
struct CellPyramid {
  cv::Size frame;
  std::vector<CellGrid> levels;

  // Those that are read: level by level, row by row.
  [[nodiscard]] std::vector<const Cell*> AllCells() const;

  // How many of those, at the start, are in levels that the usual min_size does not search.
  [[nodiscard]] size_t CellsBelowUsualSize() const;

  // Takes the window's kept cells from those that it has `seen`.
  void Overwrite(const Window& window, const CellGrid& seen);
};

// Query::min_size where it is unset.
int UsualMinSize(cv::Size frame);

// The picture sizes at which every object from `min_size` pixels to the whole frame comes out near
// the coarse scale. Throws Error (kResourceExhausted) when that takes more pixels than the limit.
std::vector<cv::Size> SearchSizes(cv::Size frame, int min_size);

// Whether a search reads only every second cell of a level of this size, in cells. Neighbors see
// much the same, and the finest levels hold most of the cells.
bool IsCheckered(cv::Size level);

// The levels that the usual min_size searches, and then any finer ones. Each part gets places of
// its own, so that a search for small objects costs no large one.
std::vector<CellPyramid> SplitAtUsualSize(CellPyramid pyramid);

// The sizes at which an object that fills half the frame or more comes out near the fine scale.
std::vector<cv::Size> RankingSizes(cv::Size frame);

}  // namespace ventral
