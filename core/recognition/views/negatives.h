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

  // Each cell's mean similarity to its neighbors here. IT's come with their tails.
  [[nodiscard]] std::vector<int> Chances(std::span<const Cell* const> cells,
                                         std::span<const Cell> tails = {}) const;

  // The mean of a pattern's best fits over all places. A plain bar fits many door frames as a
  // whole, which the chances of its single cells do not show.
  [[nodiscard]] float ChanceOfWhole(std::span<const StoredCell> pattern,
                                    std::span<const Cell> tails = {}) const;

 private:
  struct Blocks {
    // A row of similarities for each cell, with `count` blocks from the `first` on.
    void Compare(std::span<const Cell* const> with, std::span<const Cell> their_tails, size_t first,
                 size_t count, int32_t* similarities) const;

    std::vector<CellBlock> cells;
    std::vector<CellBlock> tails = {};
  };

  size_t best_scenes_;  // That a whole pattern's chance is the mean of.
  Blocks rows_;
  Blocks sample_;  // Cells far enough apart to show different things.
};

}  // namespace ventral
