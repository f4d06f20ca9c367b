#include "core/enrollment/segment/mask.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

cv::Mat Disk(int radius) {
  return cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * radius + 1, 2 * radius + 1});
}

// From -1 at one end of `length` pixels to 1 at the other.
float FromMiddle(int position, int length) {
  return static_cast<float>(2 * position + 1) / static_cast<float>(length) - 1;
}

// A mask's connected parts, each with the sum of a weight over it.
class Parts {
 public:
  Parts(const cv::Mat& mask, const cv::Mat1f& weight)
      : sums_(cv::connectedComponents(mask, labels_, 4)) {
    for (int y = 0; y < mask.rows; ++y) {
      for (int x = 0; x < mask.cols; ++x) sums_[labels_(y, x)] += weight(y, x);
    }
    sums_[0] = 0;
  }

  // Those for which keep(its sum, the largest sum) holds.
  [[nodiscard]] cv::Mat Where(const auto& keep) const {
    const double most = std::ranges::max(sums_);
    cv::Mat1b kept(labels_.size());
    for (int i = 0; i < kept.size().area(); ++i)
      kept(i) = labels_(i) > 0 && keep(sums_[labels_(i)], most) ? 255 : 0;
    return kept;
  }

 private:
  cv::Mat1i labels_;
  std::vector<double> sums_;
};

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
  cv::findNonZero(mask, points);
  cv::Mat filled = mask.clone();
  if (points.empty()) return filled;
  std::vector<cv::Point> hull;
  cv::convexHull(points, hull);
  cv::fillConvexPoly(filled, hull, 255);
  return filled;
}

cv::Mat HeaviestPart(const cv::Mat& mask, const cv::Mat& weight) {
  return Parts(mask, weight).Where([](double own, double most) { return own == most; });
}

cv::Mat LargeParts(const cv::Mat& mask, double share) {
  return Parts(mask, mask).Where([&](double own, double most) { return own >= share * most; });
}

cv::Mat PartsThatMeet(const cv::Mat& mask, const cv::Mat& other) {
  return Parts(mask, other).Where([](double own, double /*most*/) { return own > 0; });
}

cv::Mat BoxMask(cv::Size size, cv::Rect box) {
  cv::Mat mask = cv::Mat::zeros(size, CV_8UC1);
  if (!box.empty()) cv::rectangle(mask, box, 255, cv::FILLED);
  return mask;
}

cv::Mat Depth(const cv::Mat& mask) {
  cv::Mat depth;
  cv::distanceTransform(mask & ~BorderBand(mask.size(), 1), depth, cv::DIST_L2, 3);
  cv::normalize(depth, depth, 1, 0, cv::NORM_INF);
  return depth;
}

cv::Mat BorderBand(cv::Size size, int width) {
  return ~BoxMask(size, {width, width, size.width - 2 * width, size.height - 2 * width});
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

cv::Mat Centrality(cv::Size size, float falloff) {
  cv::Mat1f centrality(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float u = FromMiddle(x, size.width);
      const float v = FromMiddle(y, size.height);
      centrality(y, x) = std::exp(-falloff * (u * u + v * v));
    }
  }
  return centrality;
}

cv::Mat AsWeights(const cv::Mat& mask, cv::Size size) {
  cv::Mat weights;
  mask.convertTo(weights, CV_32F, 1.0 / 255);
  return size == mask.size() ? weights : Resize(weights, size);
}

double Coverage(const cv::Mat& mask) {
  return cv::countNonZero(mask) / static_cast<double>(mask.total());
}

double Coverage(const cv::Mat& mask, const cv::Mat& within) {
  return cv::countNonZero(mask & within) / std::max<double>(1, cv::countNonZero(within));
}

cv::Mat ResizeMask(const cv::Mat& mask, cv::Size size) { return Resize(mask, size) > 127; }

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
