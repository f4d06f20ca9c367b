#include "core/recognition/placement.h"

#include <algorithm>
#include <cmath>
#include <opencv2/calib3d.hpp>

#include "core/base/error.h"
#include "core/base/geometry/pose.h"
#include "core/base/numeric/quantile.h"
#include "core/recognition/query.h"
#include "core/recognition/surface.h"

namespace ventral {
namespace {

constexpr float kStrayShare = 0.01F;  // Of the points, at each end of an extent.

// The points at a depth of 1 that these points of the frame show.
std::vector<cv::Vec3f> Rays(std::vector<cv::Point2f> points, cv::Size frame,
                            const Intrinsics& lens) {
  const cv::Size2f size = lens.size.empty() ? frame : lens.size;
  for (cv::Point2f& point : points)
    point = {point.x * size.width / frame.width - 0.5F,
             point.y * size.height / frame.height - 0.5F};
  const cv::Matx33d matrix(lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1);
  std::vector<cv::Point2f> ideal;
  if (lens.fisheye) {
    cv::fisheye::undistortPoints(points, ideal, matrix, lens.distortion);
  } else {
    cv::undistortPoints(points, ideal, matrix, lens.distortion);
  }
  std::vector<cv::Vec3f> rays;
  cv::convertPointsToHomogeneous(ideal, rays);
  return rays;
}

// The oriented box, at a depth of 1.
struct Apparent {
  cv::Vec3f center, length, breadth;
};

Apparent SeeBox(const OrientedBox& box, cv::Size frame, const Intrinsics& lens) {
  const Pose turn = Pose::Similar(0.5F, box.degrees, box.center);
  const std::vector<cv::Vec3f> rays = Rays({box.center, turn({box.width, 0}), turn({-box.width, 0}),
                                            turn({0, box.height}), turn({0, -box.height})},
                                           frame, lens);
  return {rays[0], rays[1] - rays[2], rays[3] - rays[4]};
}

std::array<cv::Vec3f, 3> MakeAxes(cv::Vec3f first, cv::Vec3f third, const cv::Vec3f& position) {
  // Up or to the right, so that it flips at neither of the usual poses.
  if (first[0] < first[1]) first = -first;
  if (third.dot(position) > 0) third = -third;
  return {first, third.cross(first), third};
}

Placement MeasureSurface(const std::vector<cv::Vec3f>& surface) {
  const cv::PCA spread(cv::Mat(surface).reshape(1), cv::noArray(), cv::PCA::DATA_AS_ROW);
  Placement placement;
  placement.position = spread.mean;
  placement.axes =
      MakeAxes(spread.eigenvectors.row(0), spread.eigenvectors.row(2), placement.position);
  std::vector<float> along(surface.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (size_t i = 0; i < surface.size(); ++i) along[i] = surface[i].dot(placement.axes[axis]);
    placement.extent[axis] =
        (Quantile(along, 1 - kStrayShare) - Quantile(along, kStrayShare)) / (1 - 2 * kStrayShare);
  }
  return placement;
}

bool HasShapeOf(cv::Size size, cv::Size frame) {
  constexpr double kRounding = 0.02;
  return !size.empty() && std::abs(size.aspectRatio() / frame.aspectRatio() - 1) < kRounding;
}

}  // namespace

void CheckSensor(cv::Size frame, const std::optional<Intrinsics>& intrinsics,
                 const cv::Mat1f& depth) {
  Require(intrinsics || depth.empty(), "depth needs the camera's intrinsics");
  if (!intrinsics) return;
  const auto& [fx, fy, cx, cy, size, distortion, fisheye] = *intrinsics;
  const cv::Size calibrated = size == cv::Size() ? frame : size;
  Require(HasShapeOf(calibrated, frame), "the intrinsics are for pictures of another shape");
  constexpr double kLongest = 1e6;
  constexpr double kShortest = 10;  // Less is in millimeters, or a share of the picture.
  Require(fx > kShortest && fy > kShortest && fx < kLongest && fy < kLongest,
          "the intrinsics' fx and fy must be focal lengths in pixels");
  // A center far from the middle is that of another resolution, and would shift every position.
  constexpr double kOffCenter = 0.24;
  const bool central = std::abs(cx / calibrated.width - 0.5) < kOffCenter &&
                       std::abs(cy / calibrated.height - 0.5) < kOffCenter;
  Require(central || (!size.empty() && std::isfinite(cx + cy)),
          "the intrinsics' cx and cy are far from the picture's middle: give the width and height "
          "that they were calibrated at");
  const std::array counts{0, 4, 5, 8, 12, 14};
  Require(
      (fisheye ? distortion.size() == 4 : std::ranges::count(counts, std::ssize(distortion)) > 0) &&
          cv::checkRange(distortion),
      "the intrinsics' distortion must be OpenCV's 4, 5, 8, 12 or 14 numbers, or a fisheye's 4");
  Require(depth.empty() || HasShapeOf(depth.size(), frame),
          "the depth image is " + std::to_string(depth.cols) + " x " + std::to_string(depth.rows) +
              ", which is not the picture's shape: it must be aligned with the picture");
}

std::optional<Placement> PlaceInSpace(const Detection& detection, cv::Size frame,
                                      const Intrinsics& intrinsics, const cv::Mat1f& depth) {
  const Apparent apparent = SeeBox(detection.oriented_box, frame, intrinsics);
  const Surface surface = FindSurface(detection.outline, frame, depth, cv::norm(apparent.length),
                                      cv::norm(apparent.breadth));
  if (surface.points.size() > 3) {
    std::vector<cv::Vec3f> points = Rays(surface.points, frame, intrinsics);
    for (size_t i = 0; i < points.size(); ++i) points[i] *= surface.depths[i];
    if (cv::checkRange(points)) return MeasureSurface(points);
  }
  const std::optional<float> size = detection.properties.size_meters;
  if (!size) return std::nullopt;
  const float z = *size / cv::norm(apparent.length);
  if (!std::isfinite(z)) return std::nullopt;
  return Placement{apparent.center * z, cv::Vec3f(*size, cv::norm(apparent.breadth) * z, 0),
                   MakeAxes(cv::normalize(apparent.length), {0, 0, -1}, apparent.center), true};
}

}  // namespace ventral
