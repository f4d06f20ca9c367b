#include "core/recognition/verify/comparison.h"

#include <numeric>

#include "core/recognition/index/cell_search.h"

namespace ventral {

Comparison::Comparison(const ViewFeatures& view, const RectifiedPatch& patch)
    : Comparison(PatternFor(patch.scrutiny(), view), view.it_tails, patch) {}

Comparison::Comparison(std::span<const StoredCell> pattern, std::span<const Cell> tails,
                       const RectifiedPatch& patch)
    : scrutiny_(patch.scrutiny()),
      thresholds_(patch.thresholds()),
      pattern_(pattern),
      half_(patch.half()),
      pitch_(patch.blocks().size() * kBlockCells),
      similarities_(pattern_.size() * pitch_) {
  CompareCells(CellsOf(pattern), tails, patch.blocks(), patch.tail_blocks(), similarities_.data());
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
  Float4 best = Float4{} - 1;
  for (int row = 0; row < 4; ++row) {
    const Float4 distances = window.dx * window.dx + window.dy[row] * window.dy[row];
    best = Max(best, window.matches[row] - kDistancePenalty * distances);
  }
  return Largest(best);
}

int Comparison::CountAbove(size_t cell, float match) const {
  const int32_t least = static_cast<int32_t>(match * kSameCell) + pattern_[cell].chance;
  std::array<int32_t, kBlockCells> counts{};
  for (size_t first = cell * pitch_; first < (cell + 1) * pitch_; first += kBlockCells) {
    for (int lane = 0; lane < kBlockCells; ++lane)
      counts[lane] += similarities_[first + lane] >= least ? 1 : 0;
  }
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace ventral
