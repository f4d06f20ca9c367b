#include "core/recognition/index/cell_search.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <opencv2/core.hpp>

#include "core/cortex/kernels/neurons.h"
#include "tests/support/every_target.h"

namespace ventral {
namespace {

// Some have all numbers of one sign, or are the opposite of the one before: those make the largest
// sums.
std::vector<Cell> RandomCells(int count, cv::RNG& random) {
  cv::Mat1f values(count, kCellNumbers);
  for (int i = 0; i < count; ++i) {
    random.fill(values.row(i), cv::RNG::NORMAL, random(3) == 0 ? 10 : 0, 1);
    if (i > 0 && random(3) == 0) values.row(i) = -values.row(i - 1);
  }
  std::vector<Cell> cells(count);
  MakeCells(values[0], count, cells.data());
  return cells;
}

std::vector<const Cell*> Addresses(const std::vector<Cell>& cells) {
  std::vector<const Cell*> addresses(cells.size());
  std::ranges::transform(cells, addresses.begin(), [](const Cell& cell) { return &cell; });
  return addresses;
}

int PlainDot(const Cell& a, const Cell& b) {
  int sum = 0;
  for (int i = 0; i < kCellNumbers; ++i) sum += a[i] * b[i];
  return sum;
}

RC_GTEST_PROP(CellSearch, EveryInstructionSetAgreesWithPlainDotProducts, (uint32_t seed)) {
  cv::RNG random(seed);
  const std::vector<Cell> stored = RandomCells(*rc::gen::inRange(1, 600), random);
  const std::vector<Cell> asked = RandomCells(*rc::gen::inRange(1, 11), random);
  const std::vector<const Cell*> queries = Addresses(asked);
  const std::vector<CellBlock> blocks = PackCells(stored);
  const size_t pitch = blocks.size() * kBlockCells;
  testing::ForEveryTarget([&] {
    std::vector<int32_t> table(queries.size() * pitch);
    CompareCells(queries, blocks, table.data());
    std::vector<Neighbors> neighbors(queries.size());
    SearchAll(queries, blocks, neighbors);
    for (size_t q = 0; q < queries.size(); ++q) {
      std::vector<int32_t> expected(pitch, kNoCell);
      for (size_t i = 0; i < stored.size(); ++i) expected[i] = PlainDot(asked[q], stored[i]);
      RC_ASSERT(std::ranges::equal(expected, std::span(table).subspan(q * pitch, pitch)));
      RC_ASSERT(expected[neighbors[q].Id(neighbors[q].BestLane())] == std::ranges::max(expected));
    }
  });
}

RC_GTEST_PROP(CellSearch, ASmallBlockRoundsANumberAndKeepsItsHandicap, (uint32_t seed)) {
  cv::RNG random(seed);
  const std::vector<Cell> cells = RandomCells(kBlockCells, random);
  SmallBlock block;
  for (int lane = 0; lane < kBlockCells; ++lane) block.Set(lane, cells[lane], 500 * lane - 400);
  for (int lane = 0; lane < kBlockCells; ++lane) {
    Cell rounded{};
    RC_ASSERT(block.Get(lane, rounded) == 500 * lane - 400);
    for (int i = 0; i < kCellNumbers; ++i)
      RC_ASSERT(std::abs(rounded[i] - std::clamp(cells[lane][i], -45, 45)) <= 3);
    SmallBlock merged = block;
    merged.Set(lane, rounded, 500 * lane - 400);
    RC_ASSERT(merged.numbers == block.numbers && merged.offsets == block.offsets);
  }
}

RC_GTEST_PROP(CellSearch, ARetiredOrEmptyLaneIsNeverFound, (uint32_t seed, uint16_t retired)) {
  constexpr int kHandicap = 9000;
  cv::RNG random(seed);
  std::vector<Cell> stored = RandomCells(*rc::gen::inRange(1, kBlockCells + 1), random);
  const std::vector<Cell> asked = RandomCells(*rc::gen::inRange(1, 11), random);
  SmallBlock block;
  for (int lane = 0; lane < std::ssize(stored); ++lane) {
    block.Set(lane, stored[lane], kHandicap);
    block.Get(lane, stored[lane]);
  }
  testing::ForEveryTarget([&] {
    std::vector<Neighbors> found(asked.size());
    std::vector<Neighbors*> targets(asked.size());
    std::iota(targets.begin(), targets.end(), found.data());
    FindNeighbors(Addresses(asked), {{&block, 1}, 0, &retired}, targets);
    for (size_t q = 0; q < asked.size(); ++q) {
      for (int lane = 0; lane < kBlockCells; ++lane) {
        const bool skipped = (retired >> lane & 1) != 0 || lane >= std::ssize(stored);
        RC_ASSERT(found[q].similarities[lane] ==
                  (skipped ? kNoCell : PlainDot(asked[q], stored[lane]) - kHandicap));
      }
    }
  });
}

}  // namespace
}  // namespace ventral
