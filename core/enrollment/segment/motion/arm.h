#pragma once

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// Takes the hand and arm out of masks that cover everything that moves. An arm is known by coming
// in from the picture's edge, and its colors are learned there, so an object that merely has the
// color of skin is left whole.
Masks RemoveArm(const Pictures& pictures, const Masks& masks);

}  // namespace ventral
