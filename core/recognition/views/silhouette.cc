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
  constexpr size_t kRimPoints = 40;
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask > 127, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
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

  const auto& edge = *std::ranges::max_element(contours, {}, &std::vector<cv::Point>::size);
  const size_t reach = 1 + edge.size() / (2 * kRimPoints);
  for (size_t i = 0; i < kRimPoints; ++i) {
    const size_t at = i * edge.size() / kRimPoints;
    const cv::Point2f along =
        edge[(at + reach) % edge.size()] - edge[(at + edge.size() - reach) % edge.size()];
    silhouette.rim.push_back({to_view(cv::Point2f(edge[at]) + cv::Point2f(0.5F, 0.5F)),
                              cv::Point2f(along.y, -along.x) / std::max(1.0, cv::norm(along))});
  }
  return silhouette;
}

}  // namespace ventral
