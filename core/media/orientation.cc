#include "core/media/orientation.h"

#include <opencv2/core.hpp>

namespace ventral {

cv::Mat MakeUpright(const cv::Mat& stored, int orientation) {
  if (orientation == 1 || stored.empty()) return stored;
  constexpr int kLeftRight = 1;
  constexpr int kTopBottom = 0;
  constexpr int kBoth = -1;
  cv::Mat upright = IsSideways(orientation) ? cv::Mat(stored.t()) : stored.clone();
  // Orientations 5 to 8 are 1 to 4, transposed.
  if (orientation % 4 == 2) cv::flip(upright, upright, kLeftRight);
  if (orientation % 4 == 3) cv::flip(upright, upright, kBoth);
  if (orientation % 4 == 0) cv::flip(upright, upright, kTopBottom);
  return upright;
}

}  // namespace ventral
