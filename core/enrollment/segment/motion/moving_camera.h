#pragma once

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// Finds the thing that a moving camera keeps in view and that shifts against the scene behind it.
// The pictures are in order. Returns blank masks when there is no such thing, as in a pan over a
// room.
Masks SegmentFromMovingCamera(const Pictures& pictures);

}  // namespace ventral
