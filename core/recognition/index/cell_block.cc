#include "core/recognition/index/cell_block.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ventral {
namespace {

constexpr int kLevels = 16;  // Of a SmallBlock's numbers.

// The byte that holds a number of a SmallBlock, and its lowest bit there.
std::pair<int, int> PlaceOf(int lane, int number) {
  return {(number / 8 * kBlockCells + lane) * 4 + number % 4, number % 8 < 4 ? 4 : 0};
}

int NumberAt(int level) {
  return (level - kLevels / 2) * SmallBlock::kStep + SmallBlock::kStep / 2;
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

// An empty lane's numbers are not 0, and must not lift it above kNoCell.
SmallBlock::SmallBlock() { offsets.fill(2 * kNoCell); }

void SmallBlock::Set(int lane, const Cell& cell, int handicap) {
  int sum = 0;
#pragma GCC unroll 48
  for (int i = 0; i < kCellNumbers; ++i) {
    const int level = std::clamp(cell[i] + kLevels / 2 * kStep, 0, kLevels * kStep - 1) / kStep;
    const auto [byte, bit] = PlaceOf(lane, i);
    numbers[byte] = (numbers[byte] & (0xF0 >> bit)) | (level ^ kLevels / 2) << bit;
    sum += NumberAt(level);
  }
  offsets[lane] = -kCellZero * sum - handicap;
}

int SmallBlock::Get(int lane, Cell& cell) const {
  int sum = 0;
#pragma GCC unroll 48
  for (int i = 0; i < kCellNumbers; ++i) {
    const auto [byte, bit] = PlaceOf(lane, i);
    cell.numbers[i] = kCellZero + NumberAt((numbers[byte] >> bit) % kLevels ^ kLevels / 2);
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
