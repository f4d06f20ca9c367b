#include "core/enrollment/shot.h"

#include <opencv2/imgproc.hpp>
#include <sstream>

#include "core/base/error.h"
#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"
#include "core/media/image.h"

namespace ventral {
namespace {

template <typename... Words>
[[noreturn]] void RefuseHint(const Shot& shot, const Words&... words) {
  std::ostringstream message;
  ((message << shot.source.string() << ": ") << ... << words)
      << " of the " << shot.size.width << " x " << shot.size.height << " frame";
  throw Error(Error::Code::kInvalidArgument, message.str());
}

cv::Rect PartInFrame(const Shot& shot, cv::Rect box) {
  constexpr int kMinBoxSide = 4;  // Pixels.
  // In doubles, since the far corner of a wild box overflows an int.
  const cv::Rect inside = cv::Rect2d(box) & cv::Rect2d({}, cv::Size2d(shot.size));
  if (std::min(inside.width, inside.height) < kMinBoxSide) {
    RefuseHint(shot, "the box ", box.x, ',', box.y, ',', box.width, ',', box.height,
               " must cover at least ", kMinBoxSide, " x ", kMinBoxSide, " pixels");
  }
  return inside;
}

// `mask` lies over `box`. One with nothing on it says nothing.
void SetMask(Shot& shot, const cv::Mat& mask, cv::Rect box) {
  const cv::Rect bounds = cv::boundingRect(mask);
  if (bounds.empty()) return;
  shot.marks.box = ScaleBox(bounds, mask.size(), box.size()) + box.tl();
  shot.marks.mask = FitWithin(mask(bounds), 2 * kMaxViewSide).clone();
}

}  // namespace

std::vector<Hint> HintsOf(const EnrollmentInput& input) {
  std::vector<Hint> hints = input.hints;
  if (input.box) hints.push_back({.box = input.box});
  return hints;
}

void Mark(Shot& shot, const Hint& hint) {
  if (const std::optional<cv::Point> point = hint.point) {
    if (!cv::Rect({}, shot.size).contains(*point))
      RefuseHint(shot, "the point ", point->x, ',', point->y, " is no pixel");
    shot.marks.points.push_back(*point);
  }
  if (!hint.box) {
    if (!hint.point) RefuseHint(shot, "a hint needs a box or a point");
    return;
  }
  const cv::Rect box = PartInFrame(shot, *hint.box);
  if (!shot.marks.mask.empty()) return;
  shot.marks.box = box | shot.marks.box.value_or(box);
  if (hint.mask.empty()) return;
  SetMask(shot, hint.mask(ScaleBox(box - hint.box->tl(), hint.box->size(), hint.mask.size())) > 127,
          box);
}

Shot ReadStill(const EnrollmentInput& still) {
  const Image image = ReadImage(still.path, kWorkSide);
  Shot shot{still.path,
            0,
            image.full_size,
            FitWithin(image.Flat(), kWorkSide),
            {},
            [path = still.path](int enough_side) { return ReadImage(path, enough_side).bgr; }};
  for (const Hint& hint : HintsOf(still)) {
    if (hint.frame != 0) {
      throw Error(Error::Code::kInvalidArgument,
                  still.path.string() + ": a still has no frame " + std::to_string(hint.frame));
    }
    Mark(shot, hint);
  }
  constexpr double kMaxOpaqueShare = 0.99;  // More is a photo with rounded corners.
  if (image.alpha.empty() || !shot.marks.mask.empty()) return shot;
  const cv::Mat opaque = image.alpha > 127;
  const cv::Rect box = shot.marks.box.value_or(cv::Rect({}, shot.size));
  if (Coverage(opaque) <= kMaxOpaqueShare) SetMask(shot, opaque(box), box);
  return shot;
}

}  // namespace ventral
