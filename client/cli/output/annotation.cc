#include "client/cli/output/annotation.h"

#include <fmt/core.h>

#include "client/cli/output/canvas.h"
#include "proto/cpp/box.h"

namespace ventral {
namespace {

std::string Caption(const std::string& label, float score) {
  return fmt::format("{}  {:.2f}", label, score);
}

}  // namespace

void Annotate(const google::protobuf::RepeatedPtrField<v1::Detection>& detections,
              const std::string& note, cv::Mat& bgr) {
  Canvas canvas(bgr);
  for (const v1::Detection& detection : detections) {
    const cv::Rect box = ToRect(detection.box());
    const uint32_t color = ColorOf(detection.label());
    canvas.Outline(detection.outline(), color, !detection.observed());
    canvas.Tag(Caption(detection.label(), detection.score()), box.tl(), {0, 1}, color, kDark);
  }
  if (!note.empty())
    canvas.Tag(note, cv::Point2d(bgr.cols, bgr.rows) * 0.985, {1, 1}, kDark, kLight);
}

void Annotate(const v1::RecognizeResponse& response, cv::Mat& bgr) {
  Annotate(response.detections(), "", bgr);
}

void Annotate(const v1::ClassifyResponse& response, cv::Mat& bgr) {
  if (!response.known() || response.ranking().empty()) return;
  const v1::LabelScore& best = response.ranking(0);
  Canvas(bgr).Tag(Caption(best.label(), best.score()), {}, {}, ColorOf(best.label()), kDark);
}

cv::Mat DrawNotice(const std::string& text) {
  cv::Mat bgr = BlankPicture({640, 480});
  Canvas(bgr).Tag(text, cv::Point2d(bgr.cols, bgr.rows) / 2, {0.5, 0.5}, kDark, kLight);
  return bgr;
}

}  // namespace ventral
