#pragma once

#include <vector>

#include "core/recognition/query.h"
#include "core/recognition/verify/verification.h"

namespace ventral {

// The steps from a search pyramid to verified matches.
std::vector<Neighbors> SearchIndex(const RealtimeIndex& index, const CellPyramid& pyramid);
std::vector<Place> VoteOnPlaces(const RealtimeIndex& index, const CellPyramid& pyramid,
                                std::span<const Neighbors> neighbors);
std::vector<Match> VerifyPlaces(const RealtimeIndex& index, const ImagePyramid& picture,
                                std::span<const Place> places);

// All three.
std::vector<Match> FindMatches(const RealtimeIndex& index, const ImagePyramid& picture,
                               const CellPyramid& pyramid);

// Scores the matches and lets those at one place compete. Returns the winners, best first.
std::vector<Detection> Decide(const RealtimeIndex& index, const std::vector<Match>& matches);

}  // namespace ventral
