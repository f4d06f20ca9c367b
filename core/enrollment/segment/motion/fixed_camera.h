#pragma once

#include <optional>

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// Finds what moves before a camera that stands still or only shakes, without the arm that holds
// it. The pictures need not be in order. Returns nothing when the camera moves too much for that,
// and blank masks when nothing moves.
std::optional<Masks> SegmentFromFixedCamera(const Pictures& pictures);

}  // namespace ventral
