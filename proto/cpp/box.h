#pragma once

#include <opencv2/core/types.hpp>

#include "ventral/v1/frame.pb.h"

// For programs that use OpenCV. The client library does not.
namespace ventral {

inline cv::Rect ToRect(const v1::Box& box) { return {box.x(), box.y(), box.width(), box.height()}; }

inline v1::Box ToBox(const cv::Rect& rect) {
  v1::Box box;
  box.set_x(rect.x);
  box.set_y(rect.y);
  box.set_width(rect.width);
  box.set_height(rect.height);
  return box;
}

}  // namespace ventral
