#pragma once

#include "core/enrollment/mask.h"
#include "core/enrollment/picture.h"

namespace ventral {

// The object that fills `box`. The mask reaches all four sides of the box: where colors and edges
// do not give such a mask, it is a rounded shape.
cv::Mat SegmentInBox(const cv::Mat& picture, cv::Rect box);

// Follows the object that fills `box` in the first picture through the others, which are in order.
Masks FollowBox(const Pictures& pictures, cv::Rect box);

}  // namespace ventral
