#pragma once

#include <vector>

#include "core/recognition/query.h"
#include "core/recognition/verification.h"

namespace ventral {

// Votes on a search pyramid and verifies the best places.
std::vector<Match> FindMatches(const Index& index, const Retina& retina, const Pyramid& pyramid);

// Scores the matches and lets those at one place compete. Returns the winners, best first.
std::vector<Detection> Decide(const Index& index, const std::vector<Match>& matches);

}  // namespace ventral
