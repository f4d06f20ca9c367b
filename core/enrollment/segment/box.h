#pragma once

#include <vector>

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// The one object that fills each picture's box. The pictures may differ in size. A mask reaches all
// four sides of its box: where colors and edges do not give such a mask, it is a rounded shape.
Masks SegmentInBoxes(const Pictures& pictures, const std::vector<cv::Rect>& boxes);

// The box with as much around it as SegmentInBoxes looks at.
cv::Rect WithSurroundings(cv::Rect box, cv::Size picture);

// Follows the object that fills `box` in the first picture through the others, which are in order.
Masks FollowBox(const Pictures& pictures, cv::Rect box);

}  // namespace ventral
