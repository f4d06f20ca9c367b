#pragma once

#include <vector>

#include "core/recognition/search/cell_pyramid.h"
#include "core/recognition/verify/examiner.h"

namespace ventral {

// The stored neighbors of a search pyramid's cells. Its common cells get few or none: they fall in
// the longest runs of the index, and vote for anything.
struct Lookup {
  Probing probing{};
  std::vector<Neighbors> neighbors;  // In the order of CellPyramid::AllCells.
};

Lookup LookUp(const Examiner& examiner, const CellPyramid& pyramid);

// Looks up only the cells that differ from those of `earlier`, and as those were.
Lookup LookUpChanges(const Examiner& examiner, const CellPyramid& pyramid,
                     const CellPyramid& earlier, Lookup before);

}  // namespace ventral
