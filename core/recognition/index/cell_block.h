#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/cortex/cell.h"

namespace ventral {

inline constexpr int kBlockCells = 16;

// Cells interleaved so that one instruction multiplies four numbers of each with another cell's.
struct alignas(64) CellBlock {
  CellBlock();

  // Puts `cell` in a lane. `handicap` is taken off every similarity to it.
  void Set(int lane, const Cell& cell, int handicap = 0);

  std::array<int8_t, size_t{kCellNumbers} * kBlockCells> numbers{};  // [number / 4][lane][4]
  std::array<int32_t, kBlockCells> offsets{};
};

// The same at four bits a number. A search waits for memory far longer than it multiplies, and this
// rounding moves a similarity by about 0.02.
struct alignas(64) SmallBlock {
  // What each level stands for. Few numbers are larger.
  alignas(16) static constexpr std::array<int8_t, 16> kNumbers{
      -45, -39, -33, -27, -21, -15, -9, -3, 3, 9, 15, 21, 27, 33, 39, 45};

  SmallBlock();

  void Set(int lane, const Cell& cell, int handicap = 0);
  // Reads those back, and returns the handicap.
  int Get(int lane, Cell& cell) const;

  // [number / 8][lane][4]: a number's level in a byte's lower half, and that of the fourth after it
  // in the upper.
  std::array<uint8_t, size_t{kCellNumbers} / 2 * kBlockCells> numbers{};
  std::array<int32_t, kBlockCells> offsets{};
};

// The similarity to a lane that holds no cell. Any other, with its handicap, must be nearer to 0.
inline constexpr int32_t kNoCell = -28'000;

std::vector<CellBlock> PackCells(std::span<const Cell> cells);

}  // namespace ventral
