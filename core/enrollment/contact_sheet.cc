#include <cmath>
#include <opencv2/imgproc.hpp>
#include <string>

#include "core/enrollment/enrollment.h"
#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

constexpr int kTileSide = 160;  // Pixels.
constexpr int kTileGap = 4;
constexpr int kCaptionHeight = 16;
constexpr int kSheetGray = 120;   // Sets off both a black object and a white one.
constexpr double kDimming = 0.3;  // Of the background's contrast stays.
const cv::Scalar kOutlineColor(80, 255, 80);
const cv::Scalar kDoubtfulColor(0, 150, 255);

// Into the top of a gray tile, as large as its width allows.
void DrawOutlined(const ChosenView& view, cv::Mat tile) {
  const int side = tile.cols;
  const int stroke = side / kTileSide;
  const cv::Size own = view.cut_out.bgr.size();
  const double scale = (side - 2.0 * stroke) / std::max(own.width, own.height);
  const cv::Size size(cvCeil(own.width * scale - 1e-6), cvCeil(own.height * scale - 1e-6));
  const cv::Rect place({(side - size.width) / 2, (side - size.height) / 2}, size);
  const cv::Mat bgr = Resize(view.cut_out.bgr, size);
  cv::Mat mask = cv::Mat::zeros(tile.size(), CV_8UC1);
  ResizeMask(view.cut_out.mask, size).copyTo(mask(place));
  bgr.convertTo(tile(place), CV_8U, kDimming, (1 - kDimming) * kSheetGray);
  bgr.copyTo(tile(place), mask(place));
  tile.setTo(view.doubtful ? kDoubtfulColor : kOutlineColor, Grow(mask, stroke) & ~mask);
}

void DrawTile(const ChosenView& view, size_t number, cv::Mat tile) {
  DrawOutlined(view, tile);
  std::string caption = std::to_string(number);
  if (view.doubtful) caption += "?";
  if (view.turn_degrees) caption += ": " + std::to_string(std::lround(*view.turn_degrees)) + " deg";
  cv::putText(tile, caption, {kTileGap, tile.rows - kTileGap}, cv::FONT_HERSHEY_SIMPLEX, 0.4,
              cv::Scalar::all(255), 1, cv::LINE_AA);
}

}  // namespace

cv::Mat DrawView(const ChosenView& view) {
  cv::Mat picture(3 * kTileSide, 3 * kTileSide, CV_8UC3, cv::Scalar::all(kSheetGray));
  DrawOutlined(view, picture);
  return picture;
}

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
