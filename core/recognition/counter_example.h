#pragma once

#include <memory>
#include <string>

#include "core/base/geometry/cut_out.h"
#include "core/recognition/index.h"

namespace ventral {

// What is in `box`, cut out as the object with this label is taken to lie there, and upright as its
// view is. Throws Error for a box that is too small or outside the frame.
CutOut CutCounterExample(const std::shared_ptr<const Index>& index, const std::string& label,
                         const cv::Mat& bgr, const cv::Rect& box);

}  // namespace ventral
