#include "core/recognition/views/negatives.h"

#include <algorithm>
#include <numeric>
#include <opencv2/core.hpp>

#include "core/recognition/index/cell_search.h"

namespace ventral {

static_assert(kNegativeSide == kBlockCells);

Negatives::Negatives(std::span<const Cell> scenes) : rows_(PackCells(scenes)) {
  constexpr size_t kSampleStep = 7;  // Shares no factor with a row's length.
  std::vector<Cell> sample;
  for (size_t i = 0; i < scenes.size(); i += kSampleStep) sample.push_back(scenes[i]);
  sample_ = PackCells(sample);
}

Negatives::Negatives(std::span<const PackedCell> scenes) {
  std::vector<Cell> cells(scenes.size());
  std::ranges::transform(scenes, cells.begin(), &PackedCell::cell);
  rows_ = PackCells(cells);
  std::ranges::transform(scenes, cells.begin(), &PackedCell::tail);
  tail_rows_ = PackCells(cells);
}

std::vector<int> Negatives::Chances(std::span<const Cell* const> cells) const {
  std::vector<int> chances;
  for (const Neighbors& found : SearchAll(cells, sample_))
    chances.push_back(std::reduce(found.similarities.begin(), found.similarities.end()) /
                      kBlockCells);
  return chances;
}

float Negatives::ChanceOfWhole(const Pattern& pattern, std::span<const Cell> tails) const {
  constexpr int kSceneCells = kNegativeSide * kNegativeSide;
  const size_t best_scenes = tails.empty() ? 6 : 9;  // IT has more of them.
  const auto [left, right] = std::ranges::minmax(pattern, {}, &StoredCell::x);
  const auto [top, bottom] = std::ranges::minmax(pattern, {}, &StoredCell::y);
  const cv::Size places(kNegativeSide - right.x + left.x, kNegativeSide - bottom.y + top.y);
  const std::vector<const Cell*> cells = CellsOf(pattern);
  std::vector<int32_t> similarities((pattern.size() + 1) * kSceneCells);
  std::vector<float> fits;
  for (size_t first = 0; first < rows_.size(); first += kNegativeSide) {
    CompareCells(cells, std::span(rows_).subspan(first, kNegativeSide), similarities.data());
    if (!tails.empty())
      CompareTails(tails, std::span(tail_rows_).subspan(first, kNegativeSide), similarities.data());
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
  fits.resize(std::min(fits.size(), best_scenes));
  return cv::mean(fits)[0];
}

}  // namespace ventral
