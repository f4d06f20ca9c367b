#include "core/enrollment/select/outliers.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/mask.h"

namespace ventral {
namespace {

constexpr double kMinObjectCoverage =
    0.001;                              // Of the picture: about 18 pixels across at 640 x 480.
constexpr double kMinUsualShare = 0.2;  // Of the usual area, as a flat box seen end on.
constexpr double kMaxJump = 1.35;       // In area or side, against the neighbors' median.
constexpr double kMaxRunRatio = 1.4;    // In longest side, against the whole video's median.
constexpr size_t kNeighborFrames = 2;   // On each side.

struct MaskShape {
  size_t index;
  double area;
  double width;
  double height;
  bool cut_by_edge;
};

bool FarApart(double a, double b, double ratio = kMaxJump) {
  return std::max(a, b) > ratio * std::min(a, b);
}

// A running median follows any steady change exactly, so only a jump stands out from it.
bool Jumps(const std::vector<MaskShape>& shapes, size_t at, double MaskShape::*measure) {
  std::vector<double> nearby;
  const size_t end = std::min(shapes.size(), at + kNeighborFrames + 1);
  for (size_t i = at - std::min(at, kNeighborFrames); i < end; ++i) {
    nearby.push_back(shapes[i].*measure);
  }
  return FarApart(shapes[at].*measure, Median(nearby));
}

// A mask that stays wrong for a while shows as a run of frames that begins or ends with a jump and
// has another size than the rest.
void EraseOddRuns(std::vector<MaskShape>& shapes) {
  const auto side = [](const MaskShape& shape) { return std::max(shape.width, shape.height); };
  std::vector<double> sides(shapes.size());
  std::ranges::transform(shapes, sides.begin(), side);
  const double usual = Median(sides);
  std::vector<MaskShape> kept;
  for (int begin = 0, end = 1; end <= std::ssize(shapes); ++end) {
    if (end < std::ssize(shapes) && !FarApart(sides[end - 1], sides[end])) continue;
    if (!FarApart(Median(std::vector(sides.begin() + begin, sides.begin() + end)), usual,
                  kMaxRunRatio)) {
      kept.insert(kept.end(), shapes.begin() + begin, shapes.begin() + end);
    }
    begin = end;
  }
  shapes = std::move(kept);
}

}  // namespace

void EraseOutliers(std::vector<Candidate>& candidates) {
  std::vector<MaskShape> shapes;
  std::vector<double> areas;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const ChosenView& view = candidates[i].view;
    const auto& [picture, box] = view.scene;
    cv::Mat mask = cv::Mat::zeros(picture.size(), CV_8UC1);
    ResizeMask(view.cut_out.mask, box.size()).copyTo(mask(box));
    areas.push_back(Coverage(mask));
    shapes.push_back({i, areas.back(), 1.0 * box.width, 1.0 * box.height, CutByEdge(mask)});
  }
  if (shapes.empty()) return;
  const double least_area = std::max(kMinObjectCoverage, kMinUsualShare * Median(areas));
  EraseOddRuns(shapes);
  const bool mostly_whole =
      2 * std::ranges::count_if(shapes, &MaskShape::cut_by_edge) < std::ssize(shapes);

  std::vector<bool> trusted(candidates.size());
  for (size_t i = 0; i < shapes.size(); ++i) {
    trusted[shapes[i].index] =
        shapes[i].area >= least_area && !(mostly_whole && shapes[i].cut_by_edge) &&
        !Jumps(shapes, i, &MaskShape::area) && !Jumps(shapes, i, &MaskShape::width) &&
        !Jumps(shapes, i, &MaskShape::height);
  }
  std::vector<Candidate> kept;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (trusted[i] || candidates[i].view.vouched) kept.push_back(std::move(candidates[i]));
  }
  candidates = std::move(kept);
}

}  // namespace ventral
