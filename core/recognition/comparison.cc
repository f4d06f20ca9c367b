#include "core/recognition/comparison.h"

#include "core/cortex/cell_search.h"

namespace ventral {

Comparison::Comparison(const Pattern& pattern, const Fixation& fixation)
    : pattern_(&pattern),
      half_(fixation.half()),
      pitch_(fixation.blocks().size() * kBlockCells),
      similarities_(new int32_t[pattern.size() * pitch_]) {
  CompareCells(CellsOf(pattern), fixation.blocks(), similarities_.get());
}

float Comparison::Exactly(size_t cell, cv::Point2f position) const {
  const int x = cvFloor(position.x - 0.5F);
  const int y = cvFloor(position.y - 0.5F);
  const float right = position.x - 0.5F - x;
  const float down = position.y - 0.5F - y;
  const auto along = [&](int row) {
    return At(cell, x, row) * (1 - right) + At(cell, x + 1, row) * right;
  };
  return along(y) * (1 - down) + along(y + 1) * down;
}

float Comparison::Near(size_t cell, cv::Point2f position) const {
  constexpr float kDistancePenalty = 0.05F;  // For each squared cell.
  const Window window = Around(cell, position);
  Four best = Four{} - 1;
  for (int row = 0; row < 4; ++row) {
    const Four distances = window.dx * window.dx + window.dy[row] * window.dy[row];
    best = Max(best, window.matches[row] - kDistancePenalty * distances);
  }
  return Largest(best);
}

}  // namespace ventral
