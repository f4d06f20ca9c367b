#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/geometry/pose.h"
#include "core/recognition/presets/realtime_index.h"
#include "core/recognition/search/cell_pyramid.h"

namespace ventral {

// Where an object may be.
struct Place {
  int object = 0;
  std::vector<const KnownView*> views;  // Those that drew the most votes, best first.
  Pose pose;
  float votes = 0;
  // In a stream: the frames in a row, with no change here, in which it was found. Negative for
  // those in which it was not.
  int streak = 0;
};

// Each cell of a frame votes, through its stored neighbors, for where their views' centers would
// be.
struct Ballot {
  const RealtimeIndex& index;
  const CellIndex& cells;
  int cells_long;  // The scale of `cells`: kCoarseCells or kFineCells.
  const CellPyramid& pyramid;
  std::span<const Neighbors> neighbors;              // In the order of CellPyramid::AllCells.
  std::optional<cv::Rect2f> only_on = std::nullopt;  // Places must lie partly on this, in pixels.
};

// The `count` places on which most votes agree, best first, for one object or for all.
std::vector<Place> FindPlaces(const Ballot& ballot, int count,
                              std::optional<int> only_object = std::nullopt);

}  // namespace ventral
