#include "core/enrollment/harvest.h"

#include <sstream>

#include "core/base/error.h"

namespace ventral {

cv::Rect BoxInFrame(const EnrollmentInput& input, cv::Size frame) {
  constexpr int kMinBoxSide = 4;  // Pixels.
  const cv::Rect box = input.box.value_or(cv::Rect({}, frame));
  // In doubles, since the far corner of a wild box overflows an int.
  const cv::Rect inside = cv::Rect2d(box) & cv::Rect2d({}, cv::Size2d(frame));
  if (std::min(inside.width, inside.height) >= kMinBoxSide) return inside;
  std::ostringstream message;
  message << input.path.string() << ": the box " << box.x << ',' << box.y << ',' << box.width << ','
          << box.height << " must cover at least " << kMinBoxSide << " x " << kMinBoxSide
          << " pixels of the " << frame.width << " x " << frame.height << " frame";
  throw Error(Error::Code::kInvalidArgument, message.str());
}

}  // namespace ventral
