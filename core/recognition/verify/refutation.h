#pragma once

#include "core/recognition/verify/match.h"

namespace ventral {

// The log odds that a match which had all looks loses to its object's counter-examples.
float Refutation(const Match& match, const KnownObject& object);

}  // namespace ventral
