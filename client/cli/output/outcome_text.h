#pragma once

#include <array>
#include <string>

#include "ventral/v1/recognition.pb.h"

namespace ventral {

// As --json and Python name it.
inline std::string OutcomeName(v1::Outcome outcome) {
  constexpr std::array kNames{"",   "found", "search", "coarse_look",
                              "it", "score", "rival",  "counter_example"};
  return kNames.at(v1::Outcome_IsValid(outcome) ? outcome : 0);
}

// For a person.
inline std::string Describe(const v1::Candidate& candidate) {
  switch (candidate.outcome()) {
    case v1::OUTCOME_FOUND:
      return "found";
    case v1::OUTCOME_LOST_AT_SEARCH:
      return "lost at the search: other places drew more votes";
    case v1::OUTCOME_LOST_AT_COARSE_LOOK:
      return "lost at the coarse look: other places fitted better";
    case v1::OUTCOME_LOST_AT_IT:
      return "lost at IT's look: it is like no stored view";
    case v1::OUTCOME_LOST_AT_RIVAL:
      return "lost to a rival: \"" + candidate.rival() + "\" claims the place";
    case v1::OUTCOME_LOST_AT_COUNTER_EXAMPLE:
      return "lost to a counter-example, which it is more like";
    default:
      return "lost at the score: it is below the threshold";
  }
}

}  // namespace ventral
