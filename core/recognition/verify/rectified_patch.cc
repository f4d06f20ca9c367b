#include "core/recognition/verify/rectified_patch.h"

#include <algorithm>
#include <utility>

#include "core/recognition/search/cell_pyramid.h"

namespace ventral {

const Pattern& PatternFor(Scrutiny scrutiny, const ViewFeatures& view) {
  if (scrutiny == Scrutiny::kIt) return view.it;
  if (scrutiny == Scrutiny::kGray) return view.gray;
  return scrutiny == Scrutiny::kFine ? view.fine : view.coarse;
}

RectifiedPatch::RectifiedPatch(const RealtimeModel& model, const ImagePyramid& picture,
                               const Pose& pose, const ViewFeatures& view, Scrutiny scrutiny)
    : scrutiny_(scrutiny),
      thresholds_(model.thresholds()),
      cells_long_(scrutiny == Scrutiny::kFine ? kFineCells : kCoarseCells),
      to_frame_(pose * Pose::Similar(1.0F / cells_long_, 0)),
      frame_(picture.size()),
      half_(2, 2) {           // A Comparison reads 4 x 4 cells at a time.
  constexpr int kMargin = 1;  // In cells. Votes place a center within one.
  for (const StoredCell& stored : PatternFor(scrutiny, view)) {
    half_.width = std::max({half_.width, kMargin - stored.x, kMargin + stored.x + 1});
    half_.height = std::max({half_.height, kMargin - stored.y, kMargin + stored.y + 1});
  }
  const int cell_pixels = scrutiny == Scrutiny::kIt ? kItCellPixels : kCellPixels;
  pixels_ =
      picture.Sample(to_frame_ * Pose::Similar(1.0F / cell_pixels, 0), half_ * 2 * cell_pixels);
  grid_ = scrutiny == Scrutiny::kIt ? model.SeeWithIt(pixels_) : model.See(pixels_);
  blocks_ = PackCells(grid_.cells);
  tail_blocks_ = PackCells(grid_.tails);
}

RectifiedPatch::RectifiedPatch(const RealtimeModel& model, cv::Size frame, const Pose& pose,
                               CellGrid it)
    : scrutiny_(Scrutiny::kIt),
      thresholds_(model.thresholds()),
      cells_long_(kCoarseCells),
      to_frame_(pose * Pose::Similar(1.0F / cells_long_, 0)),
      frame_(frame),
      half_(SizeOf(it) / 2),
      grid_(std::move(it)),
      blocks_(PackCells(grid_.cells)),
      tail_blocks_(PackCells(grid_.tails)) {}

Pose RectifiedPatch::PoseOf(const Pose& shift) const {
  return to_frame_ * shift * Pose::Similar(cells_long_, 0);
}

int RectifiedPatch::NumberAt(cv::Point2f in_grid) const {
  return std::clamp(cvFloor(in_grid.y), 0, grid_.rows - 1) * grid_.columns +
         std::clamp(cvFloor(in_grid.x), 0, grid_.columns - 1);
}

bool RectifiedPatch::IsInFrame(cv::Point2f position) const {
  return cv::Rect2f({}, cv::Size2f(frame_)).contains(to_frame_(position));
}

}  // namespace ventral
