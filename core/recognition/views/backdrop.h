#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace ventral {

// Generated clutter: overlapping shapes of all sizes in the muted colors of a room.
cv::Mat GenerateBackdrop(cv::Size size, uint64_t seed);

}  // namespace ventral
