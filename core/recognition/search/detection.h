#pragma once

#include <optional>
#include <vector>

#include "core/recognition/query.h"
#include "core/recognition/search/lookup.h"
#include "core/recognition/verify/verification.h"

namespace ventral {

// What an earlier frame says of this one.
struct Foreknowledge {
  std::vector<Match> standing;        // These hold as they are.
  std::vector<Place> followed;        // These are verified first, whatever the votes.
  std::vector<Place> rejected;        // These are not looked at again.
  int failures = 0;                   // The close looks that those took.
  std::optional<cv::Rect2f> changed;  // Nothing is new outside this.
};

std::vector<Place> VoteOnPlaces(const Examiner& examiner, const CellPyramid& pyramid,
                                std::span<const Neighbors> neighbors, int round = 0,
                                const Foreknowledge& known = {});

// The matches that come of that alone.
std::vector<Match> Follow(const Examiner& examiner, const Foreknowledge& known);

// Follows, votes and verifies, and again with more places while many of them hold an object. Every
// place that is looked at gives a match, however far it got.
std::vector<Match> FindMatches(const Examiner& examiner, const CellPyramid& pyramid,
                               std::span<const Neighbors> neighbors,
                               const Foreknowledge& known = {});

// The likeliest object in a picture of only one, if it is found at a tilt that a ranking does not
// bear.
std::optional<Match> FindTilted(const Examiner& examiner, const CellPyramid& pyramid);

Detection ToDetection(const Examiner& examiner, const Match& match, float score);

// Scores the matches and lets those at one place compete. Returns the winners, best first.
std::vector<Detection> Decide(const Examiner& examiner, const std::vector<Match>& matches);

}  // namespace ventral
