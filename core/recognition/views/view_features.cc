#include "core/recognition/views/view_features.h"

namespace ventral {

std::vector<const Cell*> CellsOf(std::span<const StoredCell> pattern) {
  std::vector<const Cell*> cells;
  cells.reserve(pattern.size());
  for (const StoredCell& stored : pattern) cells.push_back(&stored.cell);
  return cells;
}

}  // namespace ventral
