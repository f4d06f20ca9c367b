#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace ventral {

// The object is looked for in pictures of at most this many pixels on the longest side.
inline constexpr int kWorkSide = 384;

// BGR pictures of one size, at most kWorkSide long.
using Pictures = std::vector<cv::Mat>;

// Averages where it shrinks, and interpolates where it enlarges.
cv::Mat Resize(const cv::Mat& picture, cv::Size size);

// Scales down until the longest side is at most `side`. Shares the pixels when it is already.
cv::Mat FitWithin(const cv::Mat& picture, int side);

cv::Mat Gray(const cv::Mat& bgr);

// CV_8UC1: the greatest difference in any channel.
cv::Mat ColorDifference(const cv::Mat& a, const cv::Mat& b);

// CV_8UC1: how much the color ranges within `radius` pixels of each place.
cv::Mat LocalContrast(const cv::Mat& bgr, int radius = 1);

// Fine detail relative to coarse, so that a plain picture does not count as a blurred one.
double Sharpness(const cv::Mat& bgr, const cv::Mat& where = {});

// At most `count` indices spread evenly over `size` items.
std::vector<size_t> SpreadIndices(size_t size, size_t count);

// The median of a CV_8UC1 picture.
int MedianLevel(const cv::Mat& levels);

}  // namespace ventral
