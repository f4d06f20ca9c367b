#include "core/enrollment/outliers.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/enrollment/picture.h"

namespace ventral {
namespace {

constexpr double kMinObjectCoverage =
    0.003;                              // Of the picture: about 30 pixels across at 640 x 480.
constexpr double kMinUsualShare = 0.2;  // Of the usual area, as a flat box seen end on.
constexpr double kMaxJump = 1.25;       // In area or side, against the neighbors' median.
constexpr size_t kNeighborFrames = 3;   // On each side.

struct MaskShape {
  size_t index;
  double area;
  double width;
  double height;
  bool cut_by_edge;
};

// A running median follows any steady change exactly, so only a jump stands out from it.
bool Jumps(const std::vector<MaskShape>& shapes, size_t at, double MaskShape::*measure) {
  std::vector<double> nearby;
  const size_t end = std::min(shapes.size(), at + kNeighborFrames + 1);
  for (size_t i = at - std::min(at, kNeighborFrames); i < end; ++i) {
    nearby.push_back(shapes[i].*measure);
  }
  return std::abs(std::log(shapes[at].*measure / Median(nearby))) > std::log(kMaxJump);
}

}  // namespace

std::vector<size_t> TrustedMasks(const Masks& masks) {
  std::vector<MaskShape> shapes;
  std::vector<double> areas;
  for (size_t i = 0; i < masks.size(); ++i) {
    const double area = Coverage(masks[i]);
    if (area < kMinObjectCoverage) continue;
    const cv::Size2d size = cv::boundingRect(masks[i]).size();
    shapes.push_back({i, area, size.width, size.height, TouchesBorder(masks[i])});
    areas.push_back(area);
  }
  if (shapes.empty()) return {};
  const double least_area = kMinUsualShare * Median(areas);
  const bool mostly_whole =
      2 * std::ranges::count_if(shapes, &MaskShape::cut_by_edge) < std::ssize(shapes);

  std::vector<size_t> trusted;
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i].area < least_area || (mostly_whole && shapes[i].cut_by_edge) ||
        Jumps(shapes, i, &MaskShape::area) || Jumps(shapes, i, &MaskShape::width) ||
        Jumps(shapes, i, &MaskShape::height)) {
      continue;
    }
    trusted.push_back(shapes[i].index);
  }
  return trusted;
}

}  // namespace ventral
