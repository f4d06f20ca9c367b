#include "core/enrollment/segment/picture.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

namespace ventral {

cv::Mat Resize(const cv::Mat& picture, cv::Size size) {
  cv::Mat resized;
  cv::resize(picture, resized, size, 0, 0,
             size.width < picture.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  return resized;
}

cv::Mat FitWithin(const cv::Mat& picture, int side) {
  const double scale = static_cast<double>(side) / std::max(picture.cols, picture.rows);
  if (scale >= 1) return picture;
  const cv::Size size(std::max(1, cvRound(picture.cols * scale)),
                      std::max(1, cvRound(picture.rows * scale)));
  return Resize(picture, size);
}

cv::Mat Gray(const cv::Mat& bgr) {
  cv::Mat gray;
  cv::cvtColor(bgr, gray, cv::COLOR_BGR2GRAY);
  return gray;
}

cv::Mat ColorDifference(const cv::Mat& a, const cv::Mat& b) {
  cv::Mat difference;
  cv::absdiff(a, b, difference);
  std::array<cv::Mat, 3> channels;
  cv::split(difference, channels.data());
  return cv::max(cv::max(channels[0], channels[1]), channels[2]);
}

cv::Mat LocalContrast(const cv::Mat& bgr, int radius) {
  cv::Mat highest;
  cv::Mat lowest;
  cv::dilate(bgr, highest, {}, {-1, -1}, radius);
  cv::erode(bgr, lowest, {}, {-1, -1}, radius);
  return ColorDifference(highest, lowest);
}

double Sharpness(const cv::Mat& bgr, const cv::Mat& where) {
  const cv::Mat gray = Gray(bgr);
  cv::Mat soft;
  cv::Mat softer;
  cv::blur(gray, soft, {3, 3});
  cv::blur(soft, softer, {7, 7});
  return cv::norm(gray, soft, cv::NORM_L2, where) /
         (1 + cv::norm(soft, softer, cv::NORM_L2, where));
}

std::vector<size_t> SpreadIndices(size_t size, size_t count) {
  std::vector<size_t> indices(std::min(size, count));
  for (size_t i = 0; i < indices.size(); ++i)
    indices[i] = (2 * i + 1) * size / (2 * indices.size());
  return indices;
}

int MedianLevel(const cv::Mat& levels) {
  std::array<size_t, 256> counts{};
  for (int y = 0; y < levels.rows; ++y) {
    for (int x = 0; x < levels.cols; ++x) ++counts[levels.ptr(y)[x]];
  }
  int level = 0;
  for (size_t below = counts[0]; 2 * below < levels.total(); below += counts[level]) ++level;
  return level;
}

}  // namespace ventral
