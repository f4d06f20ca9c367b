#pragma once

#include <vector>

#include "core/enrollment/segment/clues.h"
#include "core/enrollment/segment/mask.h"

namespace ventral {

// Where the object may be, in every picture.
struct Guess {
  Maps scores;      // As shares of the usual peak.
  float level = 0;  // That parts the object from the rest.
  Masks blobs;      // A pixel for each patch.
  Maps priors;      // That chose each blob among those above the level.
};

// From the object's most peculiar part to all that resembles it.
std::vector<Guess> MakeGuesses(const Sightings& sightings, const Clues& clues);

}  // namespace ventral
