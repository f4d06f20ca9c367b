#include "core/recognition/verify/rectified_patch.h"

#include <algorithm>

namespace ventral {

RectifiedPatch::RectifiedPatch(const RealtimeModel& model, const ImagePyramid& picture,
                               const Pose& pose, const Pattern& pattern, int cells_long, int margin)
    : thresholds_(model.thresholds()),
      to_frame_(pose * Pose::Similar(1.0F / cells_long, 0)),
      cells_long_(cells_long),
      frame_(picture.size()),
      half_(2, 2) {  // A Comparison reads 4 x 4 cells at a time.
  for (const StoredCell& stored : pattern) {
    half_.width = std::max({half_.width, margin - stored.x, margin + stored.x + 1});
    half_.height = std::max({half_.height, margin - stored.y, margin + stored.y + 1});
  }
  pixels_ =
      picture.Sample(to_frame_ * Pose::Similar(1.0F / kCellPixels, 0), half_ * 2 * kCellPixels);
  blocks_ = PackCells(model.See(pixels_).cells);
}

Pose RectifiedPatch::PoseOf(const Pose& shift) const {
  return to_frame_ * shift * Pose::Similar(cells_long_, 0);
}

bool RectifiedPatch::IsInFrame(cv::Point2f position) const {
  return cv::Rect2f({}, cv::Size2f(frame_)).contains(to_frame_(position));
}

}  // namespace ventral
