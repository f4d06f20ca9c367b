#include "client/cli/output/explanation_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "client/cli/output/canvas.h"
#include "client/cli/output/outcome_text.h"
#include "core/media/image.h"
#include "proto/cpp/box.h"

namespace ventral {
namespace {

// In pixels.
constexpr int kRowHeight = 180;
constexpr int kRowWidth = 560;
constexpr int kTileSide = 140;
constexpr int kGap = 8;
constexpr int kFrameWidth = 880;
constexpr int kRows = 4;

constexpr uint32_t kFoundColor = 0x5ee6a8;
constexpr uint32_t kLostColor = 0xffc05c;

uint32_t ColorFor(const v1::Candidate& candidate) {
  return candidate.outcome() == v1::OUTCOME_FOUND ? kFoundColor : kLostColor;
}

// As large as fits, in the middle.
void PutInto(const cv::Mat& picture, const cv::Mat& tile) {
  if (picture.empty()) return;
  const double scale = std::min(1.0 * tile.cols / picture.cols, 1.0 * tile.rows / picture.rows);
  const cv::Size size(std::max(1, cvFloor(picture.cols * scale)),
                      std::max(1, cvFloor(picture.rows * scale)));
  cv::resize(picture, tile(cv::Rect(cv::Point(tile.size() - size) / 2, size)), size, 0, 0,
             scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
}

void DrawRow(int number, const v1::Candidate& candidate, const cv::Mat& bgr,
             const v1::GetObjectResponse& object, cv::Mat row) {
  const auto tile = [&](int column) {
    return row(
        {kGap + column * (kTileSide + kGap), kRowHeight - kTileSide - kGap, kTileSide, kTileSide});
  };
  PutInto(bgr(ToRect(candidate.box()) & cv::Rect({}, bgr.size())), tile(0));
  const auto view = std::ranges::find(object.views(), candidate.view_id(), &v1::View::id);
  if (view != object.views().end()) PutInto(DecodeImage(view->thumbnail_jpeg()).bgr, tile(1));
  Canvas canvas(row);
  canvas.Tag(fmt::format("{}  {}", number, Describe(candidate)), {kGap, kGap / 2.0}, {},
             ColorFor(candidate), kDark);
  canvas.Tag(fmt::format("score {:.2f}, beside view {}", candidate.score(), candidate.view_id()),
             {2.0 * (kTileSide + kGap), kRowHeight / 2.0}, {}, kDark, kLight);
}

}  // namespace

cv::Mat DrawExplanation(const cv::Mat& bgr, const v1::RecognizeResponse& response,
                        const v1::GetObjectResponse& object) {
  cv::Mat sheet = BlankPicture({kFrameWidth + kRowWidth, kRows * kRowHeight});
  cv::Mat marked = bgr.clone();
  for (int i = std::min(kRows, response.candidates_size()) - 1; i >= 0; --i) {
    const v1::Candidate& candidate = response.candidates(i);
    DrawRow(i + 1, candidate, bgr, object,
            sheet({kFrameWidth, i * kRowHeight, kRowWidth, kRowHeight}));
    Canvas canvas(marked);
    canvas.Outline(candidate.outline(), ColorFor(candidate), false);
    canvas.Tag(std::to_string(i + 1), ToRect(candidate.box()).tl(), {0, 1}, ColorFor(candidate),
               kDark);
  }
  PutInto(marked, sheet.colRange(0, kFrameWidth));
  return sheet;
}

}  // namespace ventral
