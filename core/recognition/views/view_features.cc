#include "core/recognition/views/view_features.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/recognition/index/cell_search.h"
#include "core/recognition/views/backdrop.h"
#include "core/base/geometry/sprite.h"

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

Cell MeanCell(const std::vector<CellGrid>& grids, int x, int y) {
  const int count = static_cast<int>(grids.size());
  std::array<int, kCellNumbers> sums{};
  for (const CellGrid& grid : grids) {
    for (int i = 0; i < kCellNumbers; ++i) sums[i] += grid.At(x, y).numbers[i];
  }
  Cell mean{};
  for (int i = 0; i < kCellNumbers; ++i) mean.numbers[i] = (sums[i] + (count - i % 2) / 2) / count;
  return mean;
}

void CompareWithModel(const Model& model, Pattern& pattern) {
  const std::vector<const Cell*> cells = CellsOf(pattern);
  const std::vector<Neighbors> in_negatives = SearchAll(cells, model.cohort_sample());
  const std::vector<Neighbors> in_words = SearchAll(cells, model.words());
  for (size_t i = 0; i < pattern.size(); ++i) {
    const auto& chances = in_negatives[i].similarities;
    pattern[i].chance = std::accumulate(chances.begin(), chances.end(), 0) / kBlockCells;
    const int word = in_words[i].Id(in_words[i].BestLane());
    Neighbors subwords;
    CompareCells({&cells[i], 1}, {&model.subwords()[word], 1}, subwords.similarities.data());
    pattern[i].subword = word * kBlockCells + subwords.BestLane();
  }
}

// The mean of a pattern's best fits over all places in the negatives. A plain bar fits many door
// frames as a whole, which the chances of its single cells do not show.
float ChanceOfWhole(const Model& model, const Pattern& pattern) {
  constexpr int kSceneCells = kNegativeSide * kNegativeSide;
  constexpr size_t kBestScenes = 6;
  const auto [left, right] = std::ranges::minmax(pattern, {}, &StoredCell::x);
  const auto [top, bottom] = std::ranges::minmax(pattern, {}, &StoredCell::y);
  const cv::Size places(kNegativeSide - right.x + left.x, kNegativeSide - bottom.y + top.y);
  const std::vector<const Cell*> cells = CellsOf(pattern);
  std::vector<int32_t> similarities((pattern.size() + 1) * kSceneCells);
  std::vector<float> fits;
  for (size_t first = 0; first < model.negatives().size(); first += kNegativeSide) {
    CompareCells(cells, std::span(model.negatives()).subspan(first, kNegativeSide), similarities.data());
    std::array<int32_t, kSceneCells> sums{};
    for (size_t i = 0; i < pattern.size(); ++i) {
      const int32_t* shifted = &similarities[i * kSceneCells] +
                               (pattern[i].y - top.y) * kNegativeSide + pattern[i].x - left.x;
      for (int place = 0; place < kSceneCells; ++place)
        sums[place] += shifted[place] - pattern[i].chance;
    }
    double best = 0;
    cv::minMaxLoc(cv::Mat(kNegativeSide, kNegativeSide, CV_32S, sums.data())({{}, places}), nullptr,
                  &best);
    fits.push_back(best / kSameCell / pattern.size());
  }
  std::ranges::sort(fits, std::greater());
  fits.resize(std::min(fits.size(), kBestScenes));
  return cv::mean(fits)[0];
}

Pattern DrawPattern(const Model& model, const Sprite& sprite, const Silhouette& silhouette,
                    int cells_long, int tilt) {
  const Pose to_cells = Pose::Similar(cells_long, tilt * kTiltStepDegrees);
  const cv::Size half = HalfGrid(silhouette, to_cells);
  const cv::Size pixels = half * 2 * kCellPixels;
  const cv::Mat drawing = sprite.Draw(Pose::Similar(kCellPixels, 0) * to_cells, pixels);
  std::vector<CellGrid> grids;
  for (int i = 0; i < (tilt == 0 ? kUprightBackdrops : kTiltedBackdrops); ++i) {
    const cv::Mat scene = Canvas(i)(cv::Rect({tilt, tilt}, pixels)).clone();
    Overlay(drawing, scene);
    grids.push_back(model.See(scene));
  }

  cv::Mat_<cv::Vec4b> means;
  cv::resize(drawing, means, half * 2, 0, 0, cv::INTER_AREA);
  cv::Mat_<uint8_t> coverage;
  cv::extractChannel(means, coverage, 3);
  cv::Mat_<uint8_t> least_around;
  cv::erode(coverage, least_around, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  const double best_coverage = cv::norm(coverage, cv::NORM_INF);
  Pattern pattern;
  for (int y = 0; y < means.rows; ++y) {
    for (int x = 0; x < means.cols; ++x) {
      if (coverage(y, x) < kLeastCoverage * best_coverage) continue;
      const cv::Vec4b color = means(y, x);
      pattern.push_back({.cell = MeanCell(grids, x, y),
                         .chance = 0,
                         .subword = 0,
                         .x = static_cast<int8_t>(x - half.width),
                         .y = static_cast<int8_t>(y - half.height),
                         .tilt = static_cast<uint8_t>(tilt),
                         .on_outline = static_cast<uint8_t>(least_around(y, x) < 128),
                         .bgra = {color[0], color[1], color[2], color[3]}});
    }
  }
  CompareWithModel(model, pattern);
  return pattern;
}

}  // namespace

std::vector<const Cell*> CellsOf(const Pattern& pattern) {
  std::vector<const Cell*> cells;
  cells.reserve(pattern.size());
  for (const StoredCell& stored : pattern) cells.push_back(&stored.cell);
  return cells;
}

ViewFeatures ComputeViewFeatures(const Model& model, const CutOut& view) {
  ViewFeatures features;
  if (const PaperWeights* paper = model.paper()) {
    const cv::Mat v1 = RespondPaperV1(paper->v1, PaperInput(view.bgr));
    const cv::Mat v2 = RespondPaperArea(kPaperV2, paper->v2, v1);
    features.signature = PaperSignature(*paper, RespondPaperArea(kPaperV4, paper->v4, v2));
    return features;
  }
  features.silhouette = TraceSilhouette(view.mask);
  const Sprite sprite(view);
  features.coarse = DrawPattern(model, sprite, features.silhouette, kCoarseCells, 0);
  features.chance = ChanceOfWhole(model, features.coarse);
  features.fine = DrawPattern(model, sprite, features.silhouette, kFineCells, 0);
  for (int tilt = 1; tilt < kTilts; ++tilt) {
    Pattern pattern = DrawPattern(model, sprite, features.silhouette, kCoarseCells, tilt);
    std::ranges::stable_sort(pattern, std::greater(), &StoredCell::Headroom);
    pattern.resize(std::min<size_t>(pattern.size(), kTiltedCells));
    features.tilted.insert(features.tilted.end(), pattern.begin(), pattern.end());
  }
  return features;
}

}  // namespace ventral
