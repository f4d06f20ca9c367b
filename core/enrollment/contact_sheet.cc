#include <cmath>
#include <opencv2/imgproc.hpp>
#include <string>

#include "core/enrollment/enrollment.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

constexpr int kTileSide = 160;  // Pixels.
constexpr int kTileGap = 4;
constexpr int kCaptionHeight = 16;
constexpr double kDimming = 0.25;  // Of the background's brightness stays.
constexpr int kSheetGray = 72;     // Sets off both a black object and a white one.

void DrawTile(const ChosenView& view, size_t number, cv::Mat tile) {
  const CutOut& cut_out = view.cut_out;
  cv::Mat shown = kDimming * cut_out.bgr + cv::Scalar::all((1 - kDimming) * kSheetGray);
  cut_out.bgr.copyTo(shown, cut_out.mask);
  shown = FitWithin(shown, kTileSide);
  shown.copyTo(tile({{(kTileSide - shown.cols) / 2, (kTileSide - shown.rows) / 2}, shown.size()}));

  std::string caption = std::to_string(number);
  if (view.turn_degrees) caption += ": " + std::to_string(std::lround(*view.turn_degrees)) + " deg";
  cv::putText(tile, caption, {kTileGap, tile.rows - kTileGap}, cv::FONT_HERSHEY_SIMPLEX, 0.4,
              cv::Scalar::all(255), 1, cv::LINE_AA);
}

}  // namespace

cv::Mat DrawContactSheet(const std::vector<ChosenView>& views) {
  const int count = std::max(1, static_cast<int>(views.size()));
  const int columns = std::min(count, cvCeil(1.5 * std::sqrt(count)));  // Wide, like a screen.
  const int rows = (count + columns - 1) / columns;
  const cv::Size tile(kTileSide, kTileSide + kCaptionHeight);
  cv::Mat sheet(rows * (tile.height + kTileGap) + kTileGap,
                columns * (tile.width + kTileGap) + kTileGap, CV_8UC3, cv::Scalar::all(kSheetGray));
  for (int i = 0; i < std::ssize(views); ++i) {
    const cv::Point corner(kTileGap + i % columns * (tile.width + kTileGap),
                           kTileGap + i / columns * (tile.height + kTileGap));
    DrawTile(views[i], i + 1, sheet(cv::Rect(corner, tile)));
  }
  return sheet;
}

}  // namespace ventral
