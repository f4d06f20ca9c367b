#pragma once

#include <array>
#include <string_view>

#include "trainer/evaluation/trial.h"

namespace ventral {

// Where on its way an object was lost.
enum class LostStep {
  kSearch,     // No place of its label came near it.
  kAlignment,  // One did, but fitted too poorly to be examined.
  kBox,        // It was examined, and its box is too loose to count.
  kScore,      // Its box counts, but it was judged unlikely, or lost to another label.
};

inline constexpr std::array<std::string_view, 4> kLostStepNames{"search", "alignment", "box",
                                                                "score"};

// For an object that an answer with candidates missed.
LostStep FindLostStep(const TrueObject& missed, const Answer& answer);

}  // namespace ventral
