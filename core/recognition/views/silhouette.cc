#include "core/recognition/views/silhouette.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"

namespace ventral {
namespace {

// Sutherland and Hodgman's step: keeps the part where `inward` is not negative.
std::vector<cv::Point2f> Clip(const std::vector<cv::Point2f>& polygon, const auto& inward) {
  std::vector<cv::Point2f> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const cv::Point2f from = polygon[i];
    const cv::Point2f to = polygon[(i + 1) % polygon.size()];
    if (inward(from) >= 0) kept.push_back(from);
    if (inward(from) * inward(to) < 0)
      kept.push_back(from + (to - from) * (inward(from) / (inward(from) - inward(to))));
  }
  return kept;
}

}  // namespace

std::vector<cv::Point2f> Silhouette::Outline(const Pose& pose, cv::Size picture) const {
  std::vector<cv::Point2f> corners(outline.size());
  std::ranges::transform(outline, corners.begin(), pose);
  corners = Clip(corners, [](cv::Point2f p) { return p.x; });
  corners = Clip(corners, [](cv::Point2f p) { return p.y; });
  corners = Clip(corners, [&](cv::Point2f p) { return picture.width - p.x; });
  corners = Clip(corners, [&](cv::Point2f p) { return picture.height - p.y; });
  for (cv::Point2f& corner : corners) {  // For the rounding.
    corner = {std::clamp<float>(corner.x, 0, picture.width),
              std::clamp<float>(corner.y, 0, picture.height)};
  }
  return corners;
}

std::vector<cv::Point2f> Silhouette::Hull(const Pose& pose) const {
  std::vector<cv::Point2f> corners(hull.size());
  std::ranges::transform(hull, corners.begin(), pose);
  return corners;
}

cv::Rect2f Silhouette::Box(const Pose& pose) const {
  cv::Point2f least = pose(hull[0]);
  cv::Point2f most = least;
  for (const cv::Point2f corner : hull) {
    const cv::Point2f point = pose(corner);
    least = {std::min(least.x, point.x), std::min(least.y, point.y)};
    most = {std::max(most.x, point.x), std::max(most.y, point.y)};
  }
  return {least, most};
}

Silhouette TraceSilhouette(const cv::Mat& mask) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask > 127, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  if (contours.empty()) throw Error(Error::Code::kInvalidArgument, "the view's mask is empty");
  const float unit = 1.0F / std::max(mask.cols, mask.rows);
  const Pose to_view = Pose::Similar(unit, 0, cv::Point2f(mask.cols, mask.rows) * -unit / 2);

  std::vector<cv::Point> corners;
  for (const auto& contour : contours) {
    for (const cv::Point pixel : contour) {
      for (const cv::Point corner : {cv::Point(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
        corners.push_back(pixel + corner);
      }
    }
  }
  std::vector<cv::Point> hull;
  cv::convexHull(corners, hull);
  Silhouette silhouette;
  for (const cv::Point corner : hull) silhouette.hull.push_back(to_view(corner));
  silhouette.width = mask.cols * unit;
  silhouette.height = mask.rows * unit;

  constexpr double kOnePiece = 0.9;     // Of the area, in the largest.
  constexpr double kTolerance = 0.005;  // In view units: finer than an alignment.
  const auto area = [](const std::vector<cv::Point>& contour) { return cv::contourArea(contour); };
  const std::vector<cv::Point>& largest = *std::ranges::max_element(contours, {}, area);
  std::vector<cv::Point> outline;
  cv::approxPolyDP(largest, outline, kTolerance / unit, true);
  double total = 0;
  for (const auto& contour : contours) total += area(contour);
  if (outline.size() < 3 || area(largest) <= kOnePiece * total) {
    silhouette.outline = silhouette.hull;
  } else {
    for (const cv::Point pixel : outline)
      silhouette.outline.push_back(to_view(cv::Point2f(pixel.x + 0.5F, pixel.y + 0.5F)));
  }
  return silhouette;
}

}  // namespace ventral
