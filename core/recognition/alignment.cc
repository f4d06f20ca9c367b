#include "core/recognition/alignment.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

namespace ventral {
namespace {

constexpr float kPriorCells = 6;  // Cells at chance that every pattern's mean is padded with.
constexpr float kSharpness = 14;  // How much a better match outweighs a nearer one.
constexpr float kLeastPull = 0.1F;  // Below chance; a cell that matches worse does not pull at all.
// What it costs to move the pattern, relative to the cells' own pull.
constexpr float kScaleStiffness = 0.03F;
constexpr float kShapeStiffness = 0.25F;

struct Round {
  int reach;     // Cells searched around each predicted position.
  float spread;  // Expected distance from it, in cells.
};
constexpr std::array<Round, 3> kRounds{{{2, 1.3F}, {1, 0.9F}, {1, 0.7F}}};

struct Pull {
  cv::Point2f toward;
  float strength;
};

// The mean position of a cell's matches. Along an edge or on a plain surface, where all match
// alike, that is where the cell already is.
Pull PullOn(const Comparison& comparison, size_t cell, cv::Point2f position, const Round& round) {
  const cv::Point own(cvFloor(position.x), cvFloor(position.y));
  const float falloff = 0.5F / (round.spread * round.spread);
  cv::Point2f sum;
  float total = 1e-20F;
  float best = -kLeastPull;
  for (int y = own.y - round.reach; y <= own.y + round.reach; ++y) {
    for (int x = own.x - round.reach; x <= own.x + round.reach; ++x) {
      const float match = comparison.At(cell, x, y);
      if (match < -2 * kLeastPull) continue;
      const cv::Point2f off = cv::Point2f(x + 0.5F, y + 0.5F) - position;
      const float weight = std::exp(kSharpness * match - falloff * off.dot(off));
      sum += off * weight;
      total += weight;
      best = std::max(best, match);
    }
  }
  return {position + sum / total, best + kLeastPull};
}

// Weighted least squares for the map p + t + [[s + u, v - r], [v + r, s - u]] p, whose terms scale
// (s), turn (r) and distort (u, v) the pattern.
Pose Refit(const Comparison& comparison, const Pose& shift, const Round& round) {
  cv::Matx33f moments;  // Of (x, y, 1) with itself.
  cv::Matx23f pulls;    // Of the displacement with (x, y, 1).
  for (size_t cell = 0; cell < comparison.pattern().size(); ++cell) {
    const cv::Point2f p = comparison.pattern()[cell].center();
    const Pull pull = PullOn(comparison, cell, shift(p), round);
    const cv::Matx13f weighted = cv::Matx13f(p.x, p.y, 1) * pull.strength;
    moments += cv::Matx31f(p.x, p.y, 1) * weighted;
    pulls += cv::Matx21f(pull.toward.x - p.x, pull.toward.y - p.y) * weighted;
  }
  // Each row of the map as a function of (s, r, u, v, tx, ty).
  const cv::Matx<float, 3, 6> top{1, 0, 1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0};
  const cv::Matx<float, 3, 6> bottom{0, 1, 0, 1, 0, 0, 1, 0, -1, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  const float inertia = moments(0, 0) + moments(1, 1) + 1;
  const float loose = kScaleStiffness * inertia;
  const float stiff = kShapeStiffness * inertia;
  const cv::Matx66f normal = top.t() * moments * top + bottom.t() * moments * bottom +
                             cv::Matx66f::diag({loose, loose, stiff, stiff, 1e-3F, 1e-3F});
  const cv::Matx61f terms =
      normal.solve(top.t() * pulls.row(0).t() + bottom.t() * pulls.row(1).t(), cv::DECOMP_CHOLESKY);
  const cv::Matx31f x = top * terms;
  const cv::Matx31f y = bottom * terms;
  const Pose fitted{{1 + x(0), x(1), y(0), 1 + y(1)}, {x(2), y(2)}};
  constexpr float kLeastArea = 0.25F;  // A few stray cells can fold the pattern flat.
  return fitted.Determinant() > kLeastArea ? fitted : shift;
}

}  // namespace

Alignment Slide(const Comparison& comparison) {
  const Pattern& pattern = comparison.pattern();
  std::array<float, 9> sums{};
  for (size_t cell = 0; cell < pattern.size(); ++cell) {
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) {
      sums[i] += comparison.At(cell, pattern[cell].x + i % 3 - 1, pattern[cell].y + i / 3 - 1);
    }
  }
  const int best = static_cast<int>(std::ranges::max_element(sums) - sums.begin());
  const cv::Point step(best % 3 - 1, best / 3 - 1);
  return {Pose::Similar(1, 0, step), sums[best] / (pattern.size() + kPriorCells)};
}

Alignment Align(const Comparison& comparison, const Pose& start) {
  Pose shift = start;
  for (const Round& round : kRounds) shift = Refit(comparison, shift, round);
  const Pattern& pattern = comparison.pattern();
  float sum = 0;
  for (size_t cell = 0; cell < pattern.size(); ++cell) {
    sum += comparison.Near(cell, shift(pattern[cell].center()));
  }
  return {shift, sum / (pattern.size() + kPriorCells)};
}

}  // namespace ventral
