#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "core/base/numeric/float4.h"
#include "core/recognition/verify/rectified_patch.h"

namespace ventral {

// How far above chance each cell of a view's pattern matches each cell of a patch, where 1 is the
// similarity of a cell to itself. It refers to the pattern, which must outlive it.
class Comparison {
 public:
  // The 4 x 4 cells of the patch nearest to a position, and their distances from it.
  struct Window {
    std::array<Float4, 4> matches;
    Float4 dx, dy;
  };

  Comparison(const ViewFeatures& view, const RectifiedPatch& patch);
  // `tails` are read only for IT's patches.
  Comparison(std::span<const StoredCell> pattern, std::span<const Cell> tails,
             const RectifiedPatch& patch);

  [[nodiscard]] const CellThresholds& thresholds() const { return thresholds_; }
  [[nodiscard]] std::span<const StoredCell> pattern() const { return pattern_; }

  // At the patch's cell whose top left corner is (x, y).
  [[nodiscard]] float At(size_t cell, int x, int y) const {
    if (x < -half_.width || x >= half_.width || y < -half_.height || y >= half_.height) {
      return thresholds_.unrelated;
    }
    return (*Row(cell, x, y) - pattern_[cell].chance) * (1 / kSameCell);
  }

  [[nodiscard]] Window Around(size_t cell, cv::Point2f position) const {
    const auto first = [](float at, int half) {
      return static_cast<int>(std::clamp(at + half - 1.5F, 0.0F, 2.0F * half - 4)) - half;
    };
    const int x = first(position.x, half_.width);
    const int y = first(position.y, half_.height);
    constexpr Float4 kCenters{0.5F, 1.5F, 2.5F, 3.5F};
    Window window{{}, kCenters + (x - position.x), kCenters + (y - position.y)};
    for (int row = 0; row < 4; ++row) {
      int32_t __attribute__((vector_size(sizeof(Float4)))) similarities;
      std::memcpy(&similarities, Row(cell, x, y + row), sizeof(similarities));
      window.matches[row] =
          __builtin_convertvector(similarities - pattern_[cell].chance, Float4) * (1 / kSameCell);
    }
    return window;
  }

  // Interpolated at a position.
  [[nodiscard]] float Exactly(size_t cell, cv::Point2f position) const;

  // The best around a position, less a penalty for the distance.
  [[nodiscard]] float Near(size_t cell, cv::Point2f position) const;

  // How many of the patch's cells match at least this well, and how many it has.
  [[nodiscard]] int CountAbove(size_t cell, float match) const;
  [[nodiscard]] int places() const { return 4 * half_.area(); }
  [[nodiscard]] Scrutiny scrutiny() const { return scrutiny_; }

 private:
  [[nodiscard]] const int32_t* Row(size_t cell, int x, int y) const {
    return &similarities_[cell * pitch_] + (y + half_.height) * 2 * half_.width + x + half_.width;
  }

  Scrutiny scrutiny_;
  CellThresholds thresholds_;
  std::span<const StoredCell> pattern_;
  cv::Size half_;
  size_t pitch_;
  Buffer<int32_t> similarities_;
};

}  // namespace ventral
