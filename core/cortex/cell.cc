#include "core/cortex/cell.h"

#include <cmath>

namespace ventral {

float Length(const Cell& cell) {
  int squares = 0;
  for (int i = 0; i < kCellNumbers; ++i) squares += cell[i] * cell[i];
  return std::sqrt(static_cast<float>(squares));
}

}  // namespace ventral
