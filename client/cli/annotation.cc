#include "client/cli/annotation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "proto/box.h"

namespace ventral {
namespace {

constexpr int kPixelsPerStroke = 320;  // Of the frame's longer side, so marks scale with it.
constexpr double kFontScalePerStroke = 0.35;

// The same for a label in every frame. All are light enough for black text.
cv::Scalar ColorOf(const std::string& label) {
  static const std::array<cv::Scalar, 6> kPalette = {{{80, 220, 80},
                                                      {255, 200, 60},
                                                      {60, 180, 255},
                                                      {230, 140, 255},
                                                      {80, 240, 240},
                                                      {220, 240, 120}}};
  return kPalette[std::accumulate(label.begin(), label.end(), size_t{0}) % kPalette.size()];
}

int StrokeFor(const cv::Mat& bgr) {
  return std::max(1, std::max(bgr.cols, bgr.rows) / kPixelsPerStroke);
}

// Above `corner`, moved as little as keeps it in the frame.
void DrawCaption(const std::string& label, float score, cv::Point corner, cv::Mat& bgr) {
  const std::string text = fmt::format("{} {:.2f}", label, score);
  const int stroke = StrokeFor(bgr);
  const double scale = kFontScalePerStroke * stroke;
  const int weight = (stroke + 1) / 2;
  int descent = 0;
  const cv::Size letters = cv::getTextSize(text, cv::FONT_HERSHEY_DUPLEX, scale, weight, &descent);
  const cv::Size size = letters + cv::Size(4 * stroke, descent + 2 * stroke);
  const cv::Point origin(std::max(0, std::min(corner.x, bgr.cols - size.width)),
                         std::max(0, corner.y - size.height));
  cv::rectangle(bgr, cv::Rect(origin, size), ColorOf(label), cv::FILLED);
  cv::putText(bgr, text, origin + cv::Point(2 * stroke, letters.height + stroke),
              cv::FONT_HERSHEY_DUPLEX, scale, cv::Scalar::all(0), weight, cv::LINE_AA);
}

}  // namespace

void Annotate(const v1::RecognizeResponse& response, cv::Mat& bgr) {
  for (const v1::Detection& detection : response.detections()) {
    const cv::Rect box = ToRect(detection.box());
    cv::rectangle(bgr, box, ColorOf(detection.label()), StrokeFor(bgr));
    DrawCaption(detection.label(), detection.score(), box.tl(), bgr);
  }
}

void Annotate(const v1::ClassifyResponse& response, cv::Mat& bgr) {
  if (!response.known() || response.ranking().empty()) return;
  DrawCaption(response.ranking(0).label(), response.ranking(0).score(), {0, 0}, bgr);
}

}  // namespace ventral
