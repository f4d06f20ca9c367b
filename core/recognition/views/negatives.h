#pragma once

#include <span>
#include <vector>

#include "core/model/weights.h"
#include "core/recognition/index/cell_block.h"
#include "core/recognition/views/view_features.h"

namespace ventral {

// Scenes of clutter and other things, which tell how well a cell or a view matches by chance.
class Negatives {
 public:
  // Square scenes of kNegativeSide cells, row by row: V4's, or IT's.
  explicit Negatives(std::span<const Cell> scenes);
  explicit Negatives(std::span<const PackedCell> scenes);

  // Each cell's mean similarity to its neighbors here. For V4 only.
  [[nodiscard]] std::vector<int> Chances(std::span<const Cell* const> cells) const;

  // The mean of a pattern's best fits over all places. A plain bar fits many door frames as a
  // whole, which the chances of its single cells do not show.
  [[nodiscard]] float ChanceOfWhole(const Pattern& pattern, std::span<const Cell> tails = {}) const;

 private:
  std::vector<CellBlock> rows_;
  std::vector<CellBlock> tail_rows_;
  std::vector<CellBlock> sample_;  // Cells far enough apart to show different things.
};

}  // namespace ventral
