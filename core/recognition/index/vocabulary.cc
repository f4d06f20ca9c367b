#include "core/recognition/index/vocabulary.h"

#include "core/base/numeric/parallel_for.h"

namespace ventral {

std::vector<Neighbors> Vocabulary::NearestWords(std::span<const Cell* const> cells) const {
  constexpr size_t kWorthAThread = 256;  // Cells.
  std::vector<Neighbors> nearest(cells.size());
  const size_t parts = std::min(ParallelParts(), 1 + cells.size() / kWorthAThread);
  ParallelFor(parts, [&](size_t i) {
    SearchAll(PartOf(cells, i, parts), words, PartOf(std::span(nearest), i, parts));
  });
  return nearest;
}

}  // namespace ventral
