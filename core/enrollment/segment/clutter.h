#pragma once

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// Guesses the object in stills with busy backgrounds, which may differ in size: it is the central
// thing whose colors the stills share. No mask is blank, and each errs toward covering too much.
Masks SegmentInClutter(const Pictures& pictures);

}  // namespace ventral
