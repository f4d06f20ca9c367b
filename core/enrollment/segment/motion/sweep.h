#pragma once

#include <opencv2/core/mat.hpp>

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// Everywhere that the object ever is, in aligned pictures.
struct Sweep {
  cv::Mat changing;  // The main area that changes, with what it encloses.
  cv::Mat hull;      // Convex, around that and the parts of the object that look still as it turns.
  cv::Mat depth;     // CV_32FC1: 0 at the rim of the hull, 1 where it is deepest.
  Masks core_colored;  // In each picture: the colors that fill the middle and occur nowhere else.
};

Sweep FindSweep(const Pictures& pictures);

}  // namespace ventral
