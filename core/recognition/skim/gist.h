#pragma once

#include <span>
#include <vector>

#include "core/model/weights.h"
#include "core/recognition/index/cell_block.h"
#include "core/recognition/views/view_features.h"

namespace ventral {

static_assert(kGistSide == kCoarseCells);

// A view's IT cells and tails as a gist's inputs: row by row, and kCellZero around it.
std::vector<uint8_t> GistInputs(const ViewFeatures& view);

// Sums up views, and squares of a frame, so that the similarity of two gists estimates how well IT
// would fit the one to the other. Thread-safe.
class GistReader {
 public:
  explicit GistReader(const DenseWeights& weights) : axes_(weights) {}

  // In the order of the views. Each has its view's chance as a handicap.
  [[nodiscard]] std::vector<CellBlock> File(std::span<const ViewFeatures* const> views) const;

  // Of the squares of IT's cells whose corners are `step` apart.
  [[nodiscard]] CellGrid Read(const CellGrid& it, int step) const;

 private:
  Dense axes_;
};

}  // namespace ventral
