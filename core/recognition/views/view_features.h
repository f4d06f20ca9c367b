#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/types.hpp>
#include <vector>

#include "core/base/shared_array.h"
#include "core/cortex/cell.h"
#include "core/recognition/views/silhouette.h"

namespace ventral {

// Cells along a view's longest side. Frames are searched at the coarse scale; the fine one settles
// what was found, and ranks labels.
inline constexpr int kCoarseCells = 8;
inline constexpr int kFineCells = 16;

inline constexpr int kTilts = 12;  // Around the full circle; a cell bears half a step either way.
inline constexpr float kTiltStepDegrees = 360.0F / kTilts;

struct StoredCell {
  Cell cell;         // Averaged over backdrops, so it is shorter where they show through.
  int16_t chance;    // Its similarity to its neighbors in the model's negatives.
  uint16_t subword;  // Of the nearest word, numbered through all words.
  int8_t x, y;       // The cell's top left corner, in cells from the view's center.
  uint8_t tilt;
  uint8_t on_outline;  // Not 0 where the object's edge passes through or right by.
  std::array<uint8_t, 4> bgra;

  [[nodiscard]] cv::Point2f center() const { return {x + 0.5F, y + 0.5F}; }

  // How far above chance a perfect match would be.
  [[nodiscard]] float Headroom() const { return Length(cell) * kCellLength - chance; }
};

// A view's cells at one scale, on the object only.
using Pattern = SharedArray<StoredCell>;

std::vector<const Cell*> CellsOf(std::span<const StoredCell> pattern);

struct ViewFeatures {
  Silhouette silhouette;
  float chance = 0;  // How well the coarse pattern as a whole fits the negatives, at best.
  Pattern coarse;
  Pattern fine;
  // The most telling coarse cells at each tilt but 0. Only the search reads tilted cells, so a view
  // has none once a Segment holds them.
  Pattern tilted;
  // `coarse` without color, and the same at the first tilt either way, for frames that have none.
  Pattern gray;
  Pattern gray_tilted;
  // IT's cells, on the coarse grid. Each has the chance of the whole: its best fits in the
  // negatives.
  Pattern it;
  SharedArray<Cell> it_tails;

  std::vector<float> signature;  // The `paper` preset has this in place of all the above.

  static void Fields(auto& self, auto& visit) {
    visit(self.silhouette, self.chance, self.coarse, self.fine, self.tilted, self.gray,
          self.gray_tilted, self.it, self.it_tails, self.signature);
  }
};

}  // namespace ventral
