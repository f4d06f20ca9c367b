#include "core/recognition/views/negatives.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <opencv2/core.hpp>

#include "core/recognition/index/cell_search.h"

namespace ventral {

static_assert(kNegativeSide == kBlockCells);

namespace {

// These share no factor with a row's length.
constexpr size_t kV4SampleStep = 7;
constexpr size_t kItSampleStep = 31;
constexpr size_t kV4BestScenes = 6;
constexpr size_t kItBestScenes = 9;  // It has more of them.

template <typename Stored>
std::vector<CellBlock> PackEvery(size_t step, std::span<const Stored> scenes, const auto& unpack) {
  std::vector<Cell> cells;
  for (size_t i = 0; i < scenes.size(); i += step) cells.push_back(std::invoke(unpack, scenes[i]));
  return PackCells(cells);
}

}  // namespace

Negatives::Negatives(std::span<const Cell> scenes)
    : best_scenes_(kV4BestScenes),
      rows_{PackCells(scenes)},
      sample_{PackEvery(kV4SampleStep, scenes, std::identity())} {}

Negatives::Negatives(std::span<const PackedCell> scenes)
    : best_scenes_(kItBestScenes),
      rows_{PackEvery(1, scenes, &PackedCell::cell), PackEvery(1, scenes, &PackedCell::tail)},
      sample_{PackEvery(kItSampleStep, scenes, &PackedCell::cell),
              PackEvery(kItSampleStep, scenes, &PackedCell::tail)} {}

void Negatives::Blocks::Compare(std::span<const Cell* const> with,
                                std::span<const Cell> their_tails, size_t first, size_t count,
                                int32_t* similarities) const {
  CompareCells(with, their_tails, std::span(cells).subspan(first, count),
               tails.empty() ? tails : std::span(tails).subspan(first, count), similarities);
}

// The mean of the best in each lane.
std::vector<int> Negatives::Chances(std::span<const Cell* const> cells,
                                    std::span<const Cell> tails) const {
  constexpr size_t kBlocksAtOnce = 16;  // Their similarities stay in the first cache.
  std::vector<std::array<int32_t, kBlockCells>> best(cells.size());
  std::vector<std::array<int32_t, kBlockCells>> found(cells.size() * kBlocksAtOnce);
  for (size_t first = 0; first < sample_.cells.size(); first += kBlocksAtOnce) {
    const size_t count = std::min(kBlocksAtOnce, sample_.cells.size() - first);
    sample_.Compare(cells, tails, first, count, found[0].data());
    for (size_t cell = 0; cell < cells.size(); ++cell) {
      std::array<int32_t, kBlockCells> own = best[cell];
      for (size_t i = cell * count; i < (cell + 1) * count; ++i) {
        for (int lane = 0; lane < kBlockCells; ++lane)
          own[lane] = std::max(own[lane], found[i][lane]);
      }
      best[cell] = own;
    }
  }
  std::vector<int> chances;
  chances.reserve(best.size());
  for (const auto& lanes : best)
    chances.push_back(std::reduce(lanes.begin(), lanes.end()) / kBlockCells);
  return chances;
}

float Negatives::ChanceOfWhole(std::span<const StoredCell> pattern,
                               std::span<const Cell> tails) const {
  constexpr int kSceneCells = kNegativeSide * kNegativeSide;
  const auto [left, right] = std::ranges::minmax(pattern, {}, &StoredCell::x);
  const auto [top, bottom] = std::ranges::minmax(pattern, {}, &StoredCell::y);
  const cv::Size places(kNegativeSide - right.x + left.x, kNegativeSide - bottom.y + top.y);
  const std::vector<const Cell*> cells = CellsOf(pattern);
  std::vector<int32_t> similarities((pattern.size() + 1) * kSceneCells);
  std::vector<float> fits;
  for (size_t first = 0; first < rows_.cells.size(); first += kNegativeSide) {
    rows_.Compare(cells, tails, first, kNegativeSide, similarities.data());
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
  fits.resize(std::min(fits.size(), best_scenes_));
  return cv::mean(fits)[0];
}

}  // namespace ventral
