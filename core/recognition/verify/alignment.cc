#include "core/recognition/verify/alignment.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

namespace ventral {
namespace {

constexpr float kOvershoot = 1.5F;  // The mean is biased toward where the cell already is.
// What it costs to move the pattern, relative to the cells' own pull.
constexpr float kScaleStiffness = 0.03F;
constexpr float kShapeStiffness = 0.25F;
constexpr float kItStiffness = 10;  // IT's cells are too alike to tell more than a position.
// Cells on the outline match best inside the object, so this much of a shrinking is real.
constexpr float kShrinkShare = 0.4F;

// How far from its predicted position a cell looks for its match in each round, in cells.
constexpr std::array<float, 3> kReaches{3.2F, 2.2F, 1.7F};

struct Pull {
  cv::Point2f toward;
  float strength;
};

// The mean position of a cell's matches. Along an edge or on a plain surface, where all match
// alike, that is where the cell already is.
Pull PullOn(const Comparison& comparison, size_t cell, cv::Point2f position, float reach) {
  const CellThresholds& thresholds = comparison.thresholds();
  const Comparison::Window window = comparison.Around(cell, position);
  const auto nearness = [&](Float4 offsets) {
    const Float4 inside = Max(1 - offsets * offsets * (1 / (reach * reach)), Float4{});
    return inside * inside * inside;
  };
  const Float4 across = nearness(window.dx);
  const Float4 down = nearness(window.dy);
  Float4 total{};
  Float4 lower{};
  Float4 best = Float4{} + thresholds.no_pull;
  for (int row = 0; row < 4; ++row) {
    // The eighth power stands in for an exponential: 0.05 more of a match counts about double.
    Float4 weight = Max((window.matches[row] - thresholds.no_position) * 2, Float4{});
    for (int i = 0; i < 3; ++i) weight *= weight;
    weight *= across * down[row];
    total += weight;
    lower += weight * window.dy[row];
    best = Max(best, window.matches[row]);
  }
  const cv::Point2f sum(Sum(total * window.dx), Sum(lower));
  return {position + sum * (kOvershoot / (Sum(total) + 1e-20F)),
          Largest(best) - thresholds.no_pull};
}

// Weighted least squares for the map p + t + [[s + u, v - r], [v + r, s - u]] p, whose terms scale
// (s), turn (r) and distort (u, v) the pattern.
Pose Refit(const Comparison& comparison, const Pose& shift, float reach) {
  std::array<Float4, 5> sums{};  // Of (x, y, 1) times x, y, 1 and the displacement.
  for (size_t cell = 0; cell < comparison.pattern().size(); ++cell) {
    const cv::Point2f p = comparison.pattern()[cell].center();
    const Pull pull = PullOn(comparison, cell, shift(p), reach);
    const Float4 weighted = Float4{p.x, p.y, 1, 0} * pull.strength;
    sums[0] += weighted * p.x;
    sums[1] += weighted * p.y;
    sums[2] += weighted;
    sums[3] += weighted * (pull.toward.x - p.x);
    sums[4] += weighted * (pull.toward.y - p.y);
  }
  const cv::Matx<float, 5, 4> products(reinterpret_cast<const float*>(sums.data()));
  const cv::Matx33f moments = products.get_minor<3, 3>(0, 0);
  const cv::Matx23f pulls = products.get_minor<2, 3>(3, 0);
  // Each row of the map as a function of (s, r, u, v, tx, ty).
  const cv::Matx<float, 3, 6> top{1, 0, 1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0};
  const cv::Matx<float, 3, 6> bottom{0, 1, 0, 1, 0, 0, 1, 0, -1, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  const float inertia = moments(0, 0) + moments(1, 1) + 1;
  const bool it = comparison.scrutiny() == Scrutiny::kIt;
  const float loose = (it ? kItStiffness : kScaleStiffness) * inertia;
  const float stiff = (it ? kItStiffness : kShapeStiffness) * inertia;
  const cv::Matx66f normal = top.t() * moments * top + bottom.t() * moments * bottom +
                             cv::Matx66f::diag({loose, loose, stiff, stiff, 1e-3F, 1e-3F});
  cv::Matx61f terms =
      normal.solve(top.t() * pulls.row(0).t() + bottom.t() * pulls.row(1).t(), cv::DECOMP_CHOLESKY);
  if (terms(0) < 0) terms(0) *= kShrinkShare;
  const cv::Matx31f x = top * terms;
  const cv::Matx31f y = bottom * terms;
  const Pose fitted{{1 + x(0), x(1), y(0), 1 + y(1)}, {x(2), y(2)}};
  constexpr float kLeastArea = 0.25F;  // A few stray cells can fold the pattern flat.
  return fitted.Determinant() > kLeastArea ? fitted : shift;
}

}  // namespace

Alignment Slide(const Comparison& comparison) {
  return Slide(comparison, 0, comparison.pattern().size());
}

Alignment Slide(const Comparison& comparison, size_t first, size_t end) {
  const std::span pattern = comparison.pattern();
  std::array<float, 9> sums{};
  for (size_t cell = first; cell < end; ++cell) {
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) {
      sums[i] += comparison.At(cell, pattern[cell].x + i % 3 - 1, pattern[cell].y + i / 3 - 1);
    }
  }
  const int best = static_cast<int>(std::ranges::max_element(sums) - sums.begin());
  const cv::Point step(best % 3 - 1, best / 3 - 1);
  return {Pose::Similar(1, 0, step), sums[best] / (end - first + kPriorCells)};
}

Alignment Align(const Comparison& comparison, const Pose& start) {
  Pose shift = start;
  for (const float reach : kReaches) shift = Refit(comparison, shift, reach);
  const std::span pattern = comparison.pattern();
  float sum = 0;
  for (size_t cell = 0; cell < pattern.size(); ++cell) {
    sum += comparison.Near(cell, shift(pattern[cell].center()));
  }
  return {shift, sum / (pattern.size() + kPriorCells)};
}

}  // namespace ventral
