#pragma once

#include "core/enrollment/segment/clues.h"
#include "core/enrollment/segment/mask.h"

namespace ventral {

struct Location {
  Masks masks;  // Rough: about a patch too wide. Each spans its picture, at any size.
  Maps priors;  // Where in each the object is expected, whatever it looks like.
  // From 0 to 1: how far it is one thing that all the pictures show, and their borders do not.
  float distinctness = 0;
  Masks vacated = {};       // As in Motion.
  bool may_be_held = true;  // If not, what looks like skin is the object's own.
};

// Finds the object as a whole in each picture. Of many guesses, it takes the one that is most like
// one thing.
Location Locate(Sightings sightings, const cv::Mat1f& unrelated);

}  // namespace ventral
