#pragma once

#include <opencv2/core/mat.hpp>

// `primaries` and `transfer` are ITU-T H.273 code points, as in a video's tags and HEIF's nclx box.
namespace ventral {

// True for HLG, PQ, BT.2020 and P3. Anything else, untagged included, passes for sRGB as it is.
bool NeedsConversion(int primaries, int transfer);

// Turns full-range CV_8UC3 or CV_16UC3 pixels into CV_8UC3 ones, as an ordinary camera would have
// recorded them: highlights are rolled off, and colors beyond sRGB's are clipped. Thread-safe.
cv::Mat ToSrgb(const cv::Mat& bgr, int primaries, int transfer);

}  // namespace ventral
