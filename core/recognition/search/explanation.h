#pragma once

#include <span>
#include <vector>

#include "core/recognition/query.h"
#include "core/recognition/verify/examiner.h"

namespace ventral {

// The best places for the object that `query` wants explained, among a search's `matches` and those
// that its vote passed over. `detections` are what came of the matches, at any score.
std::vector<ExplainedPlace> Explain(const Examiner& examiner, const CellPyramid& pyramid,
                                    std::span<const Neighbors> neighbors, const Query& query,
                                    std::span<const Match> matches,
                                    std::span<const Detection> detections);

}  // namespace ventral
