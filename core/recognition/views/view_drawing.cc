#include "core/recognition/views/view_drawing.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <opencv2/imgproc.hpp>

#include "core/base/geometry/sprite.h"
#include "core/recognition/index/cell_search.h"
#include "core/recognition/views/backdrop.h"
#include "core/recognition/views/colors.h"

namespace ventral {
namespace {

constexpr int kUprightBackdrops = 4;
constexpr int kTiltedBackdrops = 2;
constexpr int kTiltedCells = 24;        // A tilt, at most.
constexpr float kLeastCoverage = 0.4F;  // Of a cell, relative to the best covered one.
constexpr int kCanvasSide = 256;        // Pixels; more than any drawing of a view needs.

// Dark and light in turn, so that any two of them cancel the sign of the object's edge.
const cv::Mat& Canvas(int number) {
  static const std::array<cv::Mat, kUprightBackdrops> canvases = [] {
    constexpr std::array<double, kUprightBackdrops> kLevels{60, 180, 25, 125};
    constexpr double kContrast = 0.4;
    std::array<cv::Mat, kUprightBackdrops> made;
    for (int i = 0; i < kUprightBackdrops; ++i) {
      const cv::Mat clutter = GenerateBackdrop({kCanvasSide, kCanvasSide}, i);
      clutter.convertTo(made[i], CV_8U, kContrast, kLevels[i] - kContrast * cv::mean(clutter)[1]);
    }
    return made;
  }();
  return canvases[number];
}

// Cells from the center to the edge of a drawing that holds the outline and a margin of one cell.
cv::Size HalfGrid(const Silhouette& silhouette, const Pose& to_cells) {
  constexpr float kMargin = 0.7F;
  const cv::Rect2f box = silhouette.Box(to_cells);
  return {cvCeil(std::max(-box.x, box.br().x) + kMargin),
          cvCeil(std::max(-box.y, box.br().y) + kMargin)};
}

Cell MeanCell(const std::vector<CellGrid>& grids, std::vector<Cell> CellGrid::*part, size_t at) {
  const int count = static_cast<int>(grids.size());
  std::array<int, kCellNumbers> sums{};
  for (const CellGrid& grid : grids) {
    for (int i = 0; i < kCellNumbers; ++i) sums[i] += (grid.*part)[at].numbers[i];
  }
  Cell mean{};
  for (int i = 0; i < kCellNumbers; ++i) mean.numbers[i] = (sums[i] + (count - i % 2) / 2) / count;
  return mean;
}

using Cells = std::vector<StoredCell>;

void CompareWithModel(const RealtimeModel& model, Cells& pattern) {
  const std::vector<const Cell*> cells = CellsOf(pattern);
  const std::vector<int> chances = model.negatives().Chances(cells);
  const std::vector<Neighbors> in_words = model.vocabulary().NearestWords(cells);
  for (size_t i = 0; i < pattern.size(); ++i) {
    const int word = in_words[i].Id(in_words[i].BestLane());
    pattern[i].chance = chances[i];
    pattern[i].subword =
        word * kSubwords + model.vocabulary().CompareSubwords(cells[i], word).BestLane();
  }
}

// An area's way from pixels to cells.
struct Sight {
  int cell_pixels;
  std::function<CellGrid(const cv::Mat& bgr)> see;
};

// Also fills `tails`, if given.
Cells DrawCells(const Sight& sight, const Sprite& sprite, const Silhouette& silhouette,
                int cells_long, int tilt, std::vector<Cell>* tails = nullptr) {
  const Pose to_cells = Pose::Similar(cells_long, tilt * kTiltStepDegrees);
  const cv::Size half = HalfGrid(silhouette, to_cells);
  const cv::Size pixels = half * 2 * sight.cell_pixels;
  const cv::Mat drawing = sprite.Draw(Pose::Similar(sight.cell_pixels, 0) * to_cells, pixels);
  std::vector<CellGrid> grids;
  for (int i = 0; i < (tilt == 0 ? kUprightBackdrops : kTiltedBackdrops); ++i) {
    const cv::Mat scene = Canvas(i)(cv::Rect({tilt, tilt}, pixels)).clone();
    Overlay(drawing, scene);
    grids.push_back(sight.see(scene));
  }

  cv::Mat_<cv::Vec4b> means;
  cv::resize(drawing, means, half * 2, 0, 0, cv::INTER_AREA);
  cv::Mat_<uint8_t> coverage;
  cv::extractChannel(means, coverage, 3);
  cv::Mat_<uint8_t> least_around;
  cv::erode(coverage, least_around, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  const double best_coverage = cv::norm(coverage, cv::NORM_INF);
  Cells pattern;
  for (int y = 0; y < means.rows; ++y) {
    for (int x = 0; x < means.cols; ++x) {
      if (coverage(y, x) < kLeastCoverage * best_coverage) continue;
      const cv::Vec4b color = means(y, x);
      const int at = y * means.cols + x;
      if (tails != nullptr) tails->push_back(MeanCell(grids, &CellGrid::tails, at));
      pattern.push_back({.cell = MeanCell(grids, &CellGrid::cells, at),
                         .chance = 0,
                         .subword = 0,
                         .x = static_cast<int8_t>(x - half.width),
                         .y = static_cast<int8_t>(y - half.height),
                         .tilt = static_cast<uint8_t>(tilt),
                         .on_outline = static_cast<uint8_t>(least_around(y, x) < 128),
                         .bgra = {color[0], color[1], color[2], color[3]}});
    }
  }
  return pattern;
}

ViewFeatures DrawForIt(const RealtimeModel& model, const Sprite& sprite, const cv::Mat& mask) {
  const Sight it{kItCellPixels, [&](const cv::Mat& bgr) { return model.SeeWithIt(bgr); }};
  ViewFeatures features;
  features.silhouette = TraceSilhouette(mask);
  std::vector<Cell> tails;
  features.it = Pattern(DrawCells(it, sprite, features.silhouette, kCoarseCells, 0, &tails));
  features.it_tails = SharedArray(std::move(tails));
  return features;
}

Pattern WithChanceOfWhole(const RealtimeModel& model, const ViewFeatures& features) {
  const float chance = model.it_negatives().ChanceOfWhole(features.it, features.it_tails);
  Cells cells(features.it.begin(), features.it.end());
  for (StoredCell& stored : cells) stored.chance = static_cast<int16_t>(chance * kSameCell);
  return Pattern(std::move(cells));
}

void AddMostTelling(Cells pattern, Cells& kept) {
  std::ranges::stable_sort(pattern, std::greater(), &StoredCell::Headroom);
  pattern.resize(std::min<size_t>(pattern.size(), kTiltedCells));
  kept.insert(kept.end(), pattern.begin(), pattern.end());
}

}  // namespace

ViewFeatures DrawItFeatures(const RealtimeModel& model, const CutOut& view) {
  return DrawForIt(model, Sprite(view), view.mask);
}

ViewFeatures DrawViewFeatures(const RealtimeModel& model, const CutOut& view) {
  const Sprite sprite(view);
  ViewFeatures features = DrawForIt(model, sprite, view.mask);
  features.it = WithChanceOfWhole(model, features);
  const auto draw = [&](const Sight& sight, int cells_long, int tilt) {
    Cells pattern = DrawCells(sight, sprite, features.silhouette, cells_long, tilt);
    CompareWithModel(model, pattern);
    return pattern;
  };
  const Sight color{kCellPixels, [&](const cv::Mat& bgr) { return model.See(bgr); }};
  const Sight gray{kCellPixels, [&](const cv::Mat& bgr) { return model.See(WithoutColor(bgr)); }};
  features.coarse = Pattern(draw(color, kCoarseCells, 0));
  features.chance = model.negatives().ChanceOfWhole(features.coarse);
  features.fine = Pattern(draw(color, kFineCells, 0));
  Cells tilted;
  for (int tilt = 1; tilt < kTilts; ++tilt) AddMostTelling(draw(color, kCoarseCells, tilt), tilted);
  features.tilted = Pattern(std::move(tilted));
  features.gray = Pattern(draw(gray, kCoarseCells, 0));
  Cells gray_tilted;
  for (const int tilt : {1, kTilts - 1})
    AddMostTelling(draw(gray, kCoarseCells, tilt), gray_tilted);
  features.gray_tilted = Pattern(std::move(gray_tilted));
  return features;
}

}  // namespace ventral
