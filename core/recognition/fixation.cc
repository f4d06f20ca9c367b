#include "core/recognition/fixation.h"

#include <algorithm>

#include "core/cortex/cell_search.h"

namespace ventral {

Fixation::Fixation(const Model& model, const Retina& retina, const Pose& pose,
                   const Pattern& pattern, int cells_long, int margin)
    : to_frame_(pose * Pose::Similar(1.0F / cells_long, 0)),
      cells_long_(cells_long),
      frame_(retina.size()) {
  for (const StoredCell& stored : pattern) {
    half_.width = std::max({half_.width, margin - stored.x, margin + stored.x + 1});
    half_.height = std::max({half_.height, margin - stored.y, margin + stored.y + 1});
  }
  pixels_ = retina.Sample(to_frame_ * Pose::Similar(1.0F / kCellPixels, 0), half_ * 2 * kCellPixels);
  blocks_ = PackCells(model.See(pixels_).cells);
}

Pose Fixation::PoseOf(const Pose& shift) const {
  return to_frame_ * shift * Pose::Similar(cells_long_, 0);
}

bool Fixation::IsInFrame(cv::Point2f position) const {
  return cv::Rect2f({}, cv::Size2f(frame_)).contains(to_frame_(position));
}

Comparison::Comparison(const Pattern& pattern, const Fixation& fixation)
    : pattern_(&pattern),
      half_(fixation.half()),
      pitch_(fixation.blocks().size() * kBlockCells),
      similarities_(pattern.size() * pitch_) {
  CompareCells(CellsOf(pattern), fixation.blocks(), similarities_.data());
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
  const cv::Point own(cvFloor(position.x), cvFloor(position.y));
  float best = -1;
  for (int y = own.y - 1; y <= own.y + 1; ++y) {
    for (int x = own.x - 1; x <= own.x + 1; ++x) {
      const cv::Point2f off = cv::Point2f(x + 0.5F, y + 0.5F) - position;
      best = std::max(best, At(cell, x, y) - kDistancePenalty * off.dot(off));
    }
  }
  return best;
}

}  // namespace ventral
