#include "core/recognition/views/silhouette.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"

namespace ventral {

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
  return silhouette;
}

}  // namespace ventral
