#include "core/recognition/search/cell_pyramid.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "core/base/error.h"
#include "core/recognition/query.h"
#include "core/recognition/views/view_features.h"

namespace ventral {
namespace {

constexpr double kLevelStep = std::numbers::sqrt2;  // Cells bear the 19% error that this leaves.
constexpr double kLevelReach = 1.12;     // How much smaller than its own size a level finds.
constexpr double kMaxLevelPixels = 8e6;  // About 200 MB of activity.
constexpr int kRankingLevels = 3;
constexpr double kViewPixels = kCoarseCells * kCellPixels;

cv::Size WholeCells(cv::Size frame, double scale) {
  const auto round = [&](int side) { return std::max(1, cvRound(side * scale / kCellPixels)); };
  return cv::Size(round(frame.width), round(frame.height)) * kCellPixels;
}

// A wide frame has more cells. There the smallest object is as far from its level as any other may
// be.
double FirstReach(cv::Size frame) {
  constexpr double kUsualAspect = 4.0 / 3;
  const auto [shorter, longer] = std::minmax(frame.width, frame.height);
  return std::clamp(kLevelReach * std::sqrt(longer / kUsualAspect / shorter), kLevelReach,
                    std::sqrt(kLevelStep));
}

bool IsBelowUsualSize(const CellGrid& level, cv::Size frame) {
  const cv::Size usual = WholeCells(frame, kViewPixels / (UsualMinSize(frame) * FirstReach(frame)));
  return (SizeOf(level) * kCellPixels).area() > usual.area();
}

}  // namespace

std::vector<const Cell*> CellPyramid::AllCells() const {
  std::vector<const Cell*> cells;
  for (const CellGrid& level : levels) {
    for (int y = 0; y < level.rows; ++y) {
      for (int x = level.FirstIn(y); x < level.columns; x += level.step())
        cells.push_back(&level.At(x, y));
    }
  }
  return cells;
}

size_t CellPyramid::CellsBelowUsualSize() const {
  size_t count = 0;
  for (const CellGrid& level : levels) {
    if (IsBelowUsualSize(level, frame)) count += (level.cells.size() - 1) / level.step() + 1;
  }
  return count;
}

void CellPyramid::Overwrite(const Window& window, const CellGrid& seen) {
  CellGrid& level = levels[window.level];
  const cv::Rect& kept = window.kept;
  for (int y = kept.y; y < kept.br().y; ++y) {
    std::copy_n(&seen.At(kept.x - window.seen.x, y - window.seen.y), kept.width,
                &level.cells[y * level.columns + kept.x]);
  }
}

int UsualMinSize(cv::Size frame) {
  return std::max(kSmallestMinSize, std::min(frame.width, frame.height) / 5);
}

std::vector<cv::Size> SearchSizes(cv::Size frame, int min_size) {
  const double longest = std::max(frame.width, frame.height);
  double object_size = min_size * FirstReach(frame);
  const double pixels_per_unit = kViewPixels * std::sqrt(1.0 * frame.width * frame.height);
  if (std::pow(pixels_per_unit / object_size, 2) > kMaxLevelPixels) {
    const int least = cvCeil(pixels_per_unit / std::sqrt(kMaxLevelPixels) / FirstReach(frame));
    throw Error(Error::Code::kResourceExhausted,
                "min_size " + std::to_string(min_size) + " is too small for " +
                    std::to_string(frame.width) + " x " + std::to_string(frame.height) +
                    " pixels: use at least " + std::to_string(least) + ", or a smaller region");
  }
  std::vector<cv::Size> sizes;
  // Below the usual size, the steps are shortened so that they meet the usual levels.
  if (const int usual = UsualMinSize(frame); min_size < usual) {
    const double ratio = 1.0 * usual / min_size;
    const int steps = cvCeil(std::log(ratio) / std::log(kLevelStep) - 1e-6);
    for (int i = 0; i < steps; ++i) {
      sizes.push_back(
          WholeCells(frame, kViewPixels / object_size / std::pow(ratio, 1.0 * i / steps)));
    }
    object_size = usual * FirstReach(frame);
  }
  for (; object_size < longest * kLevelStep; object_size *= kLevelStep) {
    sizes.push_back(WholeCells(frame, kViewPixels / object_size));
  }
  return sizes;
}

bool IsCheckered(cv::Size level) {
  // At the usual size, that is no level of a square frame, one of a 4:3 frame, and two of a 16:9
  // one. Each then has about as many cells to read.
  constexpr int kMostCells = 950;
  constexpr int kLongestSide = 40;
  return level.area() > kMostCells && std::max(level.width, level.height) > kLongestSide;
}

std::vector<CellPyramid> SplitAtUsualSize(CellPyramid pyramid) {
  const cv::Size frame = pyramid.frame;
  std::vector<CellPyramid> parts(2, {frame, {}});
  for (CellGrid& level : pyramid.levels)
    parts[IsBelowUsualSize(level, frame) ? 1 : 0].levels.push_back(std::move(level));
  std::erase_if(parts, [](const CellPyramid& part) { return part.levels.empty(); });
  return parts;
}

std::vector<cv::Size> RankingSizes(cv::Size frame) {
  std::vector<cv::Size> sizes;
  double scale = 1.0 * kFineCells * kCellPixels / std::max(frame.width, frame.height);
  // Enlarging a picture shows nothing new, so a small one is taken to be filled by its object.
  for (int level = 0; level == 0 || (level < kRankingLevels && scale < kLevelReach); ++level) {
    sizes.insert(sizes.begin(), WholeCells(frame, scale));
    scale *= kLevelStep;
  }
  return sizes;
}

}  // namespace ventral
