#pragma once

#include <opencv2/core/mat.hpp>

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// What moves against the scene.
struct Motion {
  bool any = true;  // Not in a pan over a room, nor where all stands still.
  // These are empty unless the camera stands still.
  cv::Mat sweep = {};  // A mask of all places where anything does.
  Masks vacated = {};  // In each picture, the part of that which surely shows the empty scene.
};

// Takes pictures of one size, in their order.
Motion FindMotion(const Pictures& pictures);

}  // namespace ventral
