#include "core/recognition/index/cell_block.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ventral {
namespace {

constexpr int kLevels = SmallBlock::kNumbers.size();
constexpr int kStep = SmallBlock::kNumbers[1] - SmallBlock::kNumbers[0];

// The byte that holds a number of a SmallBlock, and its lowest bit there.
std::pair<int, int> PlaceOf(int lane, int number) {
  return {(number / 8 * kBlockCells + lane) * 4 + number % 4, number % 8 < 4 ? 0 : 4};
}

}  // namespace

CellBlock::CellBlock() { offsets.fill(kNoCell); }

void CellBlock::Set(int lane, const Cell& cell, int handicap) {
  std::array<int8_t, kCellNumbers> centered{};
  int sum = 0;
  for (int i = 0; i < kCellNumbers; ++i) {
    centered[i] = static_cast<int8_t>(cell[i]);
    sum += cell[i];
  }
  for (int i = 0; i < kCellNumbers; i += 4) {
    std::memcpy(&numbers[i * kBlockCells + lane * 4], &centered[i], 4);
  }
  // The other cell is multiplied as stored, kCellZero too high in every number.
  offsets[lane] = -kCellZero * sum - handicap;
}

// An empty lane holds the shortest cell there is, whose handicap keeps it below kNoCell.
SmallBlock::SmallBlock() {
  constexpr int kShortest = kNumbers[kLevels / 2];
  constexpr int kMostSimilar = 7 * kShortest * kCellLength;  // 7 is over the root of kCellNumbers.
  numbers.fill(kLevels / 2 * 0x11);
  offsets.fill(-kCellZero * kCellNumbers * kShortest + kNoCell - kMostSimilar);
}

void SmallBlock::Set(int lane, const Cell& cell, int handicap) {
  int sum = 0;
#pragma GCC unroll 48
  for (int i = 0; i < kCellNumbers; ++i) {
    const int level = std::clamp(cell[i] + kLevels / 2 * kStep, 0, kLevels * kStep - 1) / kStep;
    const auto [byte, bit] = PlaceOf(lane, i);
    numbers[byte] = (numbers[byte] & (0xF0 >> bit)) | level << bit;
    sum += kNumbers[level];
  }
  offsets[lane] = -kCellZero * sum - handicap;
}

int SmallBlock::Get(int lane, Cell& cell) const {
  int sum = 0;
#pragma GCC unroll 48
  for (int i = 0; i < kCellNumbers; ++i) {
    const auto [byte, bit] = PlaceOf(lane, i);
    cell.numbers[i] = kCellZero + kNumbers[(numbers[byte] >> bit) % kLevels];
    sum += cell[i];
  }
  return -kCellZero * sum - offsets[lane];
}

std::vector<CellBlock> PackCells(std::span<const Cell> cells) {
  std::vector<CellBlock> blocks((cells.size() + kBlockCells - 1) / kBlockCells);
  for (size_t i = 0; i < cells.size(); ++i) {
    blocks[i / kBlockCells].Set(static_cast<int>(i % kBlockCells), cells[i]);
  }
  return blocks;
}

}  // namespace ventral
