#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

namespace ventral {

struct Detection;

// A camera's calibration as OpenCV gives it: in pixels, whose centers are at whole numbers.
struct Intrinsics {
  double fx = 0, fy = 0, cx = 0, cy = 0;
  cv::Size size = {};  // That it was calibrated at. Empty for the frame's own.
  std::vector<double> distortion = {};
  bool fisheye = false;
};

// In meters, in the camera's frame: x to the right, y down and z ahead.
struct Placement {
  cv::Vec3f position;  // The center of the visible surface.
  cv::Vec3f extent;    // Of that surface, along each axis.
  std::array<cv::Vec3f, 3>
      axes;                // Right-handed: the longest first, and the last toward the camera.
  bool estimated = false;  // From the object's stated size, and not from depth.
};

// Throws Error unless both fit a frame of this size. `depth` may be empty.
void CheckSensor(cv::Size frame, const std::optional<Intrinsics>& intrinsics,
                 const cv::Mat1f& depth);

// From the depth inside its outline, or else from its stated size, or else nothing.
std::optional<Placement> PlaceInSpace(const Detection& detection, cv::Size frame,
                                      const Intrinsics& intrinsics, const cv::Mat1f& depth);

}  // namespace ventral
