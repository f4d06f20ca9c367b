#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/cortex/cell.h"

namespace ventral {

// A cell of IT and its tail at four bits a number, so that a model file holds twice the negatives.
// The error averages out over a view's cells.
class PackedCell {
 public:
  PackedCell() = default;
  PackedCell(const Cell& cell, const Cell& tail) {
    const auto level = [](int number) {
      return std::clamp(number + kReach, 0, 2 * kReach - 1) / kStep;
    };
    for (int i = 0; i < kCellNumbers; ++i) levels_[i] = level(cell[i]) + kLevels * level(tail[i]);
  }

  [[nodiscard]] Cell cell() const { return Unpack(1); }
  [[nodiscard]] Cell tail() const { return Unpack(kLevels); }

 private:
  static constexpr int kLevels = 16;
  static constexpr int kStep = 7;
  static constexpr int kReach = kLevels * kStep / 2;  // Few numbers are larger.

  [[nodiscard]] Cell Unpack(int divisor) const {
    Cell cell{};
    for (int i = 0; i < kCellNumbers; ++i)
      cell.numbers[i] = kCellZero + levels_[i] / divisor % kLevels * kStep + kStep / 2 - kReach;
    return cell;
  }

  std::array<uint8_t, kCellNumbers> levels_{};
};

}  // namespace ventral
