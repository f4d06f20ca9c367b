#pragma once

#include <span>
#include <vector>

#include "core/recognition/search/cell_pyramid.h"
#include "core/recognition/verify/examiner.h"

namespace ventral {

// The stored neighbors of a search pyramid's cells, or of some of them. Its common cells get few or
// none: they fall in the longest runs of the index, and vote for anything.
std::vector<Neighbors> SearchIndex(const Examiner& examiner, const CellPyramid& pyramid);
std::vector<Neighbors> SearchIndex(const Examiner& examiner, const CellPyramid& pyramid,
                                   std::span<const Cell* const> cells);

}  // namespace ventral
