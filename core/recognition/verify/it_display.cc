#include "core/recognition/verify/it_display.h"

#include <algorithm>

namespace ventral {

Sheet<uint8_t> ShowIt(std::span<const Match> matches, cv::Size frame, cv::Size grid) {
  constexpr int kGain = 4;  // From the steps of a cell's numbers to a byte's.
  Sheet<uint8_t> sheet(grid.width, grid.height, 2 * kCellNumbers);
  std::fill(sheet.At(0, 0), sheet.At(grid.width, grid.height - 1), 0);
  const Pose to_frame{{1.0F * frame.width / grid.width, 0, 0, 1.0F * frame.height / grid.height},
                      {}};
  for (size_t rank = matches.size(); rank-- > 0;) {
    const RectifiedPatch* patch = matches[rank].it_patch.get();
    if (patch == nullptr) continue;
    const CellGrid& cells = patch->grid();
    const Pose to_cells = patch->ToGrid() * to_frame;
    for (int y = 0; y < grid.height; ++y) {
      for (int x = 0; x < grid.width; ++x) {
        const cv::Point2f at = to_cells({x + 0.5F, y + 0.5F});
        if (!cv::Rect2f(0, 0, cells.columns, cells.rows).contains(at)) continue;
        const int cell = cvFloor(at.y) * cells.columns + cvFloor(at.x);
        for (int i = 0; i < kCellNumbers; ++i) {
          sheet.At(x, y)[i] = kGain * std::max(0, cells.cells[cell][i]);
          sheet.At(x, y)[kCellNumbers + i] = kGain * std::max(0, cells.tails[cell][i]);
        }
      }
    }
  }
  return sheet;
}

}  // namespace ventral
