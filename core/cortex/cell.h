#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace ventral {

inline constexpr int kCellPixels = 8;    // The side of the patch that a cell stands for.
inline constexpr int kCellNumbers = 48;  // Memory and search time grow in proportion.
inline constexpr int kCellLength = 100;  // Of a unit vector, in the steps of a Cell's numbers.
inline constexpr int kCellZero = 64;     // Numbers stay below 128, so pair sums cannot saturate.

// The dot product of a cell with itself; similarities are in these units.
inline constexpr float kSameCell = kCellLength * kCellLength;

// What the readout says of one place: a vector of at most unit length. Cells that show the same
// thing have a large dot product.
struct Cell {
  alignas(4) std::array<uint8_t, kCellNumbers> numbers;

  [[nodiscard]] int operator[](int i) const { return numbers[i] - kCellZero; }
};

// In the steps of its numbers.
float Length(const Cell& cell);

// A picture's cells, row by row. IT's have twice the numbers: each is a Cell and a tail, which
// together have unit length, and whose similarities add up.
struct CellGrid {
  int columns = 0;
  int rows = 0;
  std::vector<Cell> cells;
  std::vector<Cell> tails = {};
  bool checkered = false;  // Then only those are read whose column and row have an even sum.

  [[nodiscard]] int FirstIn(int row) const { return checkered ? row % 2 : 0; }
  [[nodiscard]] int step() const { return checkered ? 2 : 1; }
  [[nodiscard]] const Cell& At(int x, int y) const { return cells[y * columns + x]; }
};

}  // namespace ventral
