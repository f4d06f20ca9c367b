#pragma once

#include <optional>
#include <vector>

#include "core/recognition/query.h"
#include "core/recognition/verify/verification.h"

namespace ventral {

// The steps from a search pyramid to verified matches.
std::vector<Neighbors> SearchIndex(const Examiner& examiner, const CellPyramid& pyramid);
std::vector<Place> VoteOnPlaces(const Examiner& examiner, const CellPyramid& pyramid,
                                std::span<const Neighbors> neighbors, int round = 0);
void VerifyPlaces(const Examiner& examiner, std::span<const Place> places,
                  std::vector<Match>& matches);

// All three, and again with more places while many of them hold an object. Every place gives a
// match, however far it got.
std::vector<Match> FindMatches(const Examiner& examiner, CellPyramid pyramid);

// The likeliest object in a picture of only one, if it is found at a tilt that a ranking does not
// bear.
std::optional<Match> FindTilted(const Examiner& examiner, const CellPyramid& pyramid);

Detection ToDetection(const Examiner& examiner, const Match& match, float score);

// Scores the matches and lets those at one place compete. Returns the winners, best first.
std::vector<Detection> Decide(const Examiner& examiner, const std::vector<Match>& matches);

}  // namespace ventral
