#include "core/recognition/surface.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/base/geometry/pose.h"
#include "core/base/numeric/quantile.h"

namespace ventral {
namespace {

constexpr float kSamplesAlong = 80;  // An outline's box, at most.
// An outline strays, so only what lies this share of the way to its middle is trusted.
constexpr float kCoreDepth = 0.3F;
// With less of the core measured, as on glass, what is left may be the room behind.
constexpr float kLeastMeasured = 0.25F;
// How far the surface reaches from its median depth: deviations, and a share of the object's
// breadth for a round one's rim.
constexpr float kReachDeviations = 3;
constexpr float kReachBreadths = 0.3F;
constexpr int kMargin = 18;  // In samples: how far an outline may fall short of its object.

// Samples of the outline's box and a margin.
struct DepthGrid {
  DepthGrid(const std::vector<cv::Point2f>& outline, cv::Size frame, const cv::Mat1f& depth) {
    const cv::Rect box = cv::boundingRect(outline);
    const float step = std::max(box.width, box.height) / kSamplesAlong;
    to_frame = Pose::Similar(step, 0, cv::Point2f(box.x - kMargin * step, box.y - kMargin * step));
    depths.create(cvCeil(box.height / step) + 2 * kMargin, cvCeil(box.width / step) + 2 * kMargin);
    for (auto z = depths.begin(); z != depths.end(); ++z) {
      const cv::Point2f point = to_frame(z.pos());
      const cv::Point pixel(cvFloor(point.x * depth.cols / frame.width),
                            cvFloor(point.y * depth.rows / frame.height));
      constexpr float kFurthest = 65.5F;  // Some sensors mark a hole with their largest number.
      const bool measured =
          pixel.inside({{}, depth.size()}) && depth(pixel) > 0 && depth(pixel) < kFurthest;
      *z = measured ? depth(pixel) : 0;
    }
    constexpr int kFractionBits = 4;
    std::vector<cv::Point> corners(outline.size());
    std::ranges::transform(outline, corners.begin(),
                           Pose::Similar(1 << kFractionBits, 0) * to_frame.Inverse());
    inside = cv::Mat1b::zeros(depths.size());
    cv::fillPoly(inside, corners, 255, cv::LINE_8, kFractionBits);
    cv::distanceTransform(inside, inward, cv::DIST_L2, cv::DIST_MASK_3);
    cv::normalize(inward, inward, 1, 0, cv::NORM_INF);
  }

  Pose to_frame;
  cv::Mat1f depths;  // 0 in a hole.
  cv::Mat1b inside;
  cv::Mat1f inward;  // From 0 at the outline to 1 in the middle.
};

std::vector<cv::Point> PlacesIn(const cv::Mat& mask) {
  std::vector<cv::Point> places;
  cv::findNonZero(mask, places);
  return places;
}

// The parts of the object that its outline missed. What it stands on or before goes on further.
cv::Mat1b Overhangs(const cv::Mat1b& within_reach, const cv::Mat1b& inside) {
  cv::Mat1f outward;
  cv::distanceTransform(~inside, outward, cv::DIST_L2, cv::DIST_MASK_3);
  cv::Mat1b overhangs = within_reach & ~inside;
  cv::Mat1i pieces;
  std::vector<bool> goes_on(cv::connectedComponents(overhangs, pieces));
  const std::vector<cv::Point> places = PlacesIn(overhangs);
  for (const cv::Point place : places) {
    if (outward(place) > kMargin - 2) goes_on[pieces(place)] = true;
  }
  for (const cv::Point place : places) overhangs(place) = goes_on[pieces(place)] ? 0 : 255;
  return overhangs;
}

}  // namespace

Surface FindSurface(const std::vector<cv::Point2f>& outline, cv::Size frame, const cv::Mat1f& depth,
                    float length, float breadth) {
  if (depth.empty() || outline.size() < 3) return {};
  const DepthGrid grid(outline, frame, depth);
  const cv::Mat1b in_core = grid.inward >= kCoreDepth;
  std::vector<float> core;
  for (const cv::Point place : PlacesIn(in_core & (grid.depths > 0)))
    core.push_back(grid.depths(place));
  if (core.empty() || std::ssize(core) < kLeastMeasured * cv::countNonZero(in_core)) return {};
  const float median = Median(core);
  for (float& z : core) z = std::abs(z - median);
  constexpr float kDeviationsPerMedian = 1.48F;
  const float reach = std::min(
      kReachDeviations * kDeviationsPerMedian * Median(core) + kReachBreadths * breadth * median,
      length * median);
  const cv::Mat1b within_reach = (cv::abs(grid.depths - median) <= reach) & (grid.depths > 0);

  Surface surface;
  const auto add = [&](cv::Point place, float z) {
    surface.points.push_back(grid.to_frame(place));
    surface.depths.push_back(z);
  };
  const auto terms = [&](cv::Point place) {
    const float inward = grid.inward(place);
    return cv::Vec4d(place.x, place.y, std::sqrt(inward * (2 - inward)), 1);
  };
  cv::Matx44d moments;
  cv::Vec4d sums;
  for (const cv::Point place : PlacesIn(within_reach & grid.inside)) {
    add(place, grid.depths(place));
    moments += terms(place) * terms(place).t();
    sums += terms(place) * grid.depths(place);
  }
  for (const cv::Point place : PlacesIn(Overhangs(within_reach, grid.inside)))
    add(place, grid.depths(place));
  // Holes are filled from the lean and the bulge of the rest, or the center would move away from
  // them.
  const cv::Vec4d shape = moments.solve(sums, cv::DECOMP_SVD);
  for (const cv::Point place : PlacesIn(grid.inside & (grid.depths == 0)))
    add(place, std::clamp<float>(shape.dot(terms(place)), median - reach, median + reach));
  return surface;
}

}  // namespace ventral
