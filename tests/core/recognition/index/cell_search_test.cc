#include "core/recognition/index/cell_search.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <opencv2/core.hpp>

#include "tests/support/every_target.h"

namespace ventral {
namespace {

std::vector<Cell> RandomCells(int count, cv::RNG& random) {
  std::vector<Cell> cells(count);
  for (Cell& cell : cells) {
    for (uint8_t& number : cell.numbers) number = random.uniform(1, 2 * kCellZero);
  }
  return cells;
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
  std::vector<const Cell*> queries(asked.size());
  std::ranges::transform(asked, queries.begin(), [](const Cell& cell) { return &cell; });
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

RC_GTEST_PROP(CellSearch, ARetiredLaneIsNeverFound, (uint32_t seed, uint16_t retired)) {
  cv::RNG random(seed);
  const std::vector<Cell> stored = RandomCells(kBlockCells, random);
  const std::vector<CellBlock> blocks = PackCells(stored);
  const Cell* query = stored.data();
  testing::ForEveryTarget([&] {
    Neighbors found;
    FindNeighbors({&query, 1}, {blocks, 0, &retired}, std::array{&found});
    for (int lane = 0; lane < kBlockCells; ++lane) {
      const bool skipped = (retired >> lane & 1) != 0;
      RC_ASSERT(found.similarities[lane] == (skipped ? kNoCell : PlainDot(*query, stored[lane])));
    }
  });
}

}  // namespace
}  // namespace ventral
