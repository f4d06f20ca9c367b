#include "core/enrollment/segment/mask.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace ventral {
namespace {

cv::Mat Disk(int radius) {
  return cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * radius + 1, 2 * radius + 1});
}

// From -1 at one end of `length` pixels to 1 at the other.
float FromMiddle(int position, int length) {
  return static_cast<float>(2 * position + 1) / static_cast<float>(length) - 1;
}

}  // namespace

cv::Mat Grow(const cv::Mat& mask, int radius) {
  cv::Mat grown;
  cv::dilate(mask, grown, Disk(radius));
  return grown;
}

cv::Mat Shrink(const cv::Mat& mask, int radius) {
  cv::Mat shrunk;
  cv::erode(mask, shrunk, Disk(radius));
  return shrunk;
}

cv::Mat FillHoles(const cv::Mat& mask) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  cv::Mat filled = mask.clone();
  cv::drawContours(filled, outlines, -1, 255, cv::FILLED);
  return filled;
}

cv::Mat FillHull(const cv::Mat& mask) {
  std::vector<cv::Point> points;
  std::vector<cv::Point> hull;
  cv::findNonZero(mask, points);
  cv::Mat filled = mask.clone();
  if (points.empty()) return filled;
  cv::convexHull(points, hull);
  cv::fillConvexPoly(filled, hull, 255);
  return filled;
}

cv::Mat HeaviestPart(const cv::Mat& mask, const cv::Mat& weight) {
  cv::Mat1i labels;
  std::vector<double> sums(cv::connectedComponents(mask, labels));
  if (sums.size() < 2) return mask.clone();
  for (int y = 0; y < mask.rows; ++y) {
    for (int x = 0; x < mask.cols; ++x) sums[labels(y, x)] += weight.at<float>(y, x);
  }
  return labels == static_cast<int>(std::max_element(sums.begin() + 1, sums.end()) - sums.begin());
}

cv::Mat LargeParts(const cv::Mat& mask, double share) {
  cv::Mat1i labels;
  std::vector<int> areas(cv::connectedComponents(mask, labels));
  for (int y = 0; y < mask.rows; ++y) {
    for (int x = 0; x < mask.cols; ++x) ++areas[labels(y, x)];
  }
  areas[0] = 0;
  const double least = std::max(1.0, share * std::ranges::max(areas));
  cv::Mat1b parts(mask.size());
  for (int y = 0; y < mask.rows; ++y) {
    for (int x = 0; x < mask.cols; ++x) parts(y, x) = areas[labels(y, x)] >= least ? 255 : 0;
  }
  return parts;
}

cv::Mat BorderBand(cv::Size size, int width) {
  cv::Mat band(size, CV_8UC1, cv::Scalar(255));
  const cv::Rect inside(width, width, size.width - 2 * width, size.height - 2 * width);
  if (!inside.empty()) band(inside) = 0;
  return band;
}

bool CutByEdge(const cv::Mat& mask) {
  constexpr double kMaxContact = 0.3;  // A paw or a corner may poke out.
  const cv::Rect box = cv::boundingRect(mask);
  const auto along = [](const cv::Mat& edge, int side) {
    return cv::countNonZero(edge) > kMaxContact * side;
  };
  return along(mask.row(0), box.width) || along(mask.row(mask.rows - 1), box.width) ||
         along(mask.col(0), box.height) || along(mask.col(mask.cols - 1), box.height);
}

cv::Mat RoundedMask(cv::Size size, cv::Rect box) {
  cv::Mat1b mask(size, 0);
  for (int y = 0; y < box.height; ++y) {
    for (int x = 0; x < box.width; ++x) {
      const float u = std::abs(FromMiddle(x, box.width));
      const float v = std::abs(FromMiddle(y, box.height));
      if (u * u * u + v * v * v <= 1) mask(box.y + y, box.x + x) = 255;
    }
  }
  return mask;
}

cv::Mat Centrality(cv::Size size) {
  constexpr float kFalloff = 2.3F;  // exp(-2.3) is 0.1.
  cv::Mat1f centrality(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float u = FromMiddle(x, size.width);
      const float v = FromMiddle(y, size.height);
      centrality(y, x) = std::exp(-kFalloff * (u * u + v * v));
    }
  }
  return centrality;
}

double Coverage(const cv::Mat& mask) {
  return cv::countNonZero(mask) / static_cast<double>(mask.total());
}

double Coverage(const cv::Mat& mask, const cv::Mat& within) {
  return cv::countNonZero(mask & within) / std::max<double>(1, cv::countNonZero(within));
}

cv::Mat ResizeMask(const cv::Mat& mask, cv::Size size) {
  cv::Mat resized;
  cv::resize(mask, resized, size, 0, 0, size.width < mask.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  return resized > 127;
}

cv::Rect ScaleBox(cv::Rect box, cv::Size from, cv::Size to) {
  const double sx = static_cast<double>(to.width) / from.width;
  const double sy = static_cast<double>(to.height) / from.height;
  return cv::Rect(cv::Point(cvFloor(box.x * sx), cvFloor(box.y * sy)),
                  cv::Point(cvCeil(box.br().x * sx), cvCeil(box.br().y * sy))) &
         cv::Rect({}, to);
}

cv::Rect PadBox(cv::Rect box, int margin, cv::Size size) {
  const cv::Point pad(margin, margin);
  return cv::Rect(box.tl() - pad, box.br() + pad) & cv::Rect({}, size);
}

}  // namespace ventral
