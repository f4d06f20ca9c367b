#include "core/recognition/index/vocabulary.h"

#include <algorithm>

namespace ventral {

std::vector<int> Vocabulary::Commonness(std::span<const Cell* const> cells) const {
  std::vector<int> commonness;
  commonness.reserve(cells.size());
  for (const Neighbors& nearest : SearchAll(cells, words))
    commonness.push_back(std::ranges::max(nearest.similarities));
  return commonness;
}

}  // namespace ventral
