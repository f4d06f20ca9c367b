#pragma once

#include <filesystem>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/enrollment/enrollment.h"
#include "core/enrollment/segment/marks.h"

namespace ventral {

// A still, or a frame of a video. Only a small picture of it is held.
struct Shot {
  std::filesystem::path source;
  int frame = 0;
  cv::Size size;    // Upright, as in the source. The marks are in these pixels.
  cv::Mat picture;  // At most kWorkSide long.
  Marks marks;
  // All of it again, with at least this many pixels on its longest side if it has them.
  std::function<cv::Mat(int enough_side)> read;
};

// Its box among them.
std::vector<Hint> HintsOf(const EnrollmentInput& input);

// Throws Error for a hint that does not fit the shot.
void Mark(Shot& shot, const Hint& hint);

// Its alpha, if it has one, is its mask.
Shot ReadStill(const EnrollmentInput& still);

}  // namespace ventral
