#include "core/recognition/verify/evidence.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <opencv2/core.hpp>
#include <vector>

#include "core/base/numeric/quantile.h"
#include "core/recognition/views/colors.h"

namespace ventral {
namespace {

class Mean {
 public:
  void Add(float value) {
    sum_ += value;
    ++count_;
  }
  [[nodiscard]] float Or(float otherwise) const { return count_ > 0 ? sum_ / count_ : otherwise; }

 private:
  float sum_ = 0;
  int count_ = 0;
};

// The log colors of the cells that the object covers whole, as stored and as seen.
std::array<std::vector<cv::Vec3f>, 2> PairColors(const RectifiedPatch& patch,
                                                 const Pattern& pattern, const Pose& shift) {
  constexpr int kCovered = 230;  // Of 255; other cells mix in the background.
  const cv::Mat& pixels = patch.pixels();
  std::vector<cv::Vec3f> stored_colors;
  std::vector<cv::Vec3f> seen_colors;
  for (const StoredCell& stored : pattern) {
    const cv::Point2f position = shift(stored.center());
    const cv::Point corner =
        (position + cv::Point2f(patch.half().width - 0.5F, patch.half().height - 0.5F)) *
        kCellPixels;
    const cv::Rect square(corner, cv::Size(kCellPixels, kCellPixels));
    if (stored.bgra[3] < kCovered || !patch.IsInFrame(position) ||
        (square & cv::Rect({}, pixels.size())) != square) {
      continue;
    }
    cv::Vec3i sum;
    for (int y = 0; y < kCellPixels; ++y) {
      const auto* row = pixels.ptr<cv::Vec3b>(corner.y + y, corner.x);
      for (int x = 0; x < kCellPixels; ++x) sum += row[x];
    }
    seen_colors.push_back(LogColor(cv::Vec3f(sum) / square.area()));
    stored_colors.push_back(LogColor(cv::Vec3f(stored.bgra[0], stored.bgra[1], stored.bgra[2]) *
                                     (255.0F / stored.bgra[3])));
  }
  return {std::move(stored_colors), std::move(seen_colors)};
}

}  // namespace

float LogObjects(size_t objects) {
  constexpr size_t kFewest = 5;  // An object is in view no more often for being enrolled alone.
  return std::log(static_cast<float>(std::clamp(objects, kFewest, kCrowdedGallery)));
}

float LogViews(size_t views) {
  constexpr size_t kMostRehearsed = 32;
  return std::log(static_cast<float>(std::min(views, kMostRehearsed)));
}

float Likeness(const ViewFeatures& a, const ViewFeatures& b) {
  Mean similarity;
  for (size_t i = 0, j = 0; i < a.it.size() && j < b.it.size();) {
    const auto order = std::pair(a.it[i].y, a.it[i].x) <=> std::pair(b.it[j].y, b.it[j].x);
    if (std::is_eq(order)) {
      int sum = 0;
      for (int n = 0; n < kCellNumbers; ++n)
        sum += a.it[i].cell[n] * b.it[j].cell[n] + a.it_tails[i][n] * b.it_tails[j][n];
      similarity.Add(sum / kSameCell);
    }
    if (std::is_lteq(order)) ++i;
    if (std::is_gteq(order)) ++j;
  }
  return similarity.Or(0);
}

CellEvidence MeasureCells(const RectifiedPatch& patch, const Comparison& comparison,
                          const Alignment& alignment) {
  constexpr float kNothingSeen = -0.5F;
  const std::span pattern = comparison.pattern();
  Mean all;
  std::array<Mean, 4> halves;
  for (size_t cell = 0; cell < pattern.size(); ++cell) {
    const cv::Point2f position = alignment.shift(pattern[cell].center());
    if (!patch.IsInFrame(position)) continue;
    const float match = comparison.Near(cell, position);
    all.Add(match);
    halves[pattern[cell].x < 0 ? 0 : 1].Add(match);
    halves[pattern[cell].y < 0 ? 2 : 3].Add(match);
  }
  const float mean = all.Or(kNothingSeen);
  const auto [worst_half, best_half] =
      std::minmax({halves[0].Or(mean), halves[1].Or(mean), halves[2].Or(mean), halves[3].Or(mean)});
  return {alignment.fit, worst_half, best_half};
}

DetailEvidence MeasureDetail(const RectifiedPatch& patch, const Comparison& comparison,
                             const Pose& shift) {
  constexpr float kAsGood = 0.03F;  // Matches closer than this do not tell two places apart.
  Mean placement;
  Mean specificity;
  for (size_t cell = 0; cell < comparison.pattern().size(); ++cell) {
    const cv::Point2f position = shift(comparison.pattern()[cell].center());
    if (!patch.IsInFrame(position)) continue;
    const int equals = comparison.CountAbove(cell, comparison.Near(cell, position) - kAsGood);
    specificity.Add(std::log(1.0F * comparison.places() / std::max(1, equals)));
    const float exact = comparison.Exactly(cell, position);
    for (const cv::Point step : {cv::Point(2, 0), {-2, 0}, {0, 2}, {0, -2}}) {
      placement.Add(
          exact - comparison.At(cell, cvFloor(position.x) + step.x, cvFloor(position.y) + step.y));
    }
  }
  return {placement.Or(0), specificity.Or(0)};
}

float MeasureCommonness(const RectifiedPatch& patch, std::span<const StoredCell> pattern,
                        const Pose& shift, const Vocabulary& vocabulary) {
  std::vector<const Cell*> cells;
  for (const StoredCell& stored : pattern) {
    if ((stored.x + stored.y) % 2 != 0) continue;  // Neighbors say much the same.
    const cv::Point2f at = shift(stored.center()) + cv::Point2f(cv::Point(patch.half()));
    cells.push_back(&patch.grid().cells[patch.NumberAt(at)]);
  }
  Mean commonness;
  for (const Neighbors& words : vocabulary.NearestWords(cells)) commonness.Add(words.Best());
  return commonness.Or(0) / kSameCell;
}

float MeasureChance(const RectifiedPatch& it_patch, const Pattern& it, const Negatives& negatives) {
  const CellGrid& grid = it_patch.grid();
  std::vector<const Cell*> cells;
  std::vector<Cell> tails;
  for (const StoredCell& stored : it) {
    const cv::Point at = cv::Point(stored.x, stored.y) + cv::Point(it_patch.half());
    // Neighbors say much the same.
    if (!at.inside({0, 0, grid.columns, grid.rows}) || (at.x + at.y) % 2 != 0) continue;
    cells.push_back(&grid.At(at.x, at.y));
    tails.push_back(grid.tails[at.y * grid.columns + at.x]);
  }
  if (cells.empty()) return it[0].chance / kSameCell;
  return cv::mean(negatives.Chances(cells, tails))[0] / kSameCell;
}

ColorEvidence MeasureColors(const RectifiedPatch& fine_patch, const Pattern& fine,
                            const Pose& shift) {
  constexpr float kHiddenCell = 0.3F;       // A residual beyond this tells no more.
  constexpr float kTypicalResidual = 0.1F;  // For a view too thin to cover any cell.
  const auto [stored, seen] = PairColors(fine_patch, fine, shift);
  if (stored.empty()) return {.hue_residual = kTypicalResidual};
  cv::Vec3f light;
  for (int c = 1; c < 3; ++c) {
    std::vector<float> changes(seen.size());
    for (size_t i = 0; i < changes.size(); ++i) changes[i] = seen[i][c] - stored[i][c];
    light[c] = Quantile(changes, 0.5F);
  }
  Mean hue;
  for (size_t i = 0; i < seen.size(); ++i) {
    const cv::Vec3f residual = seen[i] - stored[i] - light;
    hue.Add(std::min(kHiddenCell, std::hypot(residual[1], residual[2])));
  }
  return {std::hypot(light[1], light[2]), hue.Or(0)};
}

}  // namespace ventral
