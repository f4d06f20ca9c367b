#pragma once

#include <opencv2/core/mat.hpp>

#include "core/enrollment/segment/picture.h"

namespace ventral {

// What moves against the scene.
struct Motion {
  bool any = true;  // Not in a pan over a room, nor where all stands still.
  cv::Mat sweep;    // Before a still camera, a mask of all places where it does. Otherwise empty.
};

// Takes pictures of one size, in their order.
Motion FindMotion(const Pictures& pictures);

}  // namespace ventral
