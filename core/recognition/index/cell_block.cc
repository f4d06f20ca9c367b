#include "core/recognition/index/cell_block.h"

#include <cstring>

namespace ventral {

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

int CellBlock::Get(int lane, Cell& cell) const {
  std::array<int8_t, kCellNumbers> centered{};
  for (int i = 0; i < kCellNumbers; i += 4) {
    std::memcpy(&centered[i], &numbers[i * kBlockCells + lane * 4], 4);
  }
  int sum = 0;
  for (int i = 0; i < kCellNumbers; ++i) {
    cell.numbers[i] = centered[i] + kCellZero;
    sum += centered[i];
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
