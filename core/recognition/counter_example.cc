#include "core/recognition/counter_example.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/base/geometry/image_pyramid.h"
#include "core/base/geometry/overlap.h"
#include "core/recognition/glance.h"

namespace ventral {
namespace {

constexpr double kSameThing = 0.5;  // Overlap.

// As a detection. Where the object fits nothing in the box, it is all of the box.
Detection FindInBox(const std::shared_ptr<const Index>& index, const std::string& label,
                    const cv::Mat& bgr, const cv::Rect& box) {
  const int side = std::max(box.width, box.height);
  Query whole;  // As the caller's own search most likely was.
  whole.explain = label;
  Query near = whole;
  near.region = box + cv::Size(side, side) - cv::Point(side, side) / 2;
  near.min_size = std::max(kSmallestMinSize, side / 2);
  for (const Query& query : {whole, near}) {
    for (ExplainedPlace& place : Look(index, bgr, query).explained) {
      if (Overlap(place.detection.box, box) >= kSameThing) return std::move(place.detection);
    }
  }
  Detection all;
  all.outline = {box.tl(), cv::Point(box.br().x, box.y), box.br(), cv::Point(box.x, box.br().y)};
  return all;
}

}  // namespace

CutOut CutCounterExample(const std::shared_ptr<const Index>& index, const std::string& label,
                         const cv::Mat& bgr, const cv::Rect& box) {
  if (!index->Spell(label))
    throw Error(Error::Code::kNotFound, "no object has the label \"" + label + '"');
  const cv::Rect inside = cv::Rect2d(box) & cv::Rect2d({}, cv::Size2d(bgr.size()));
  Require(std::max(inside.width, inside.height) >= kSmallestMinSize &&
              3 * std::min(inside.width, inside.height) >= kSmallestMinSize,
          "the box must cover at least " + std::to_string(kSmallestMinSize) + " x " +
              std::to_string(kSmallestMinSize / 3) + " pixels of the frame, which is " +
              std::to_string(bgr.cols) + " x " + std::to_string(bgr.rows));
  Detection found = FindInBox(index, label, bgr, inside);
  const Pose turn = Pose::Similar(1, found.tilt_degrees);
  std::ranges::transform(found.outline, found.outline.begin(), turn.Inverse());
  const cv::Rect2f upright = cv::boundingRect(found.outline);
  const float step = std::max(1.0F, std::max(upright.width, upright.height) / kMaxViewSide);
  const cv::Size size(std::max(1, cvRound(upright.width / step)),
                      std::max(1, cvRound(upright.height / step)));
  CutOut cut_out{ImagePyramid(bgr).Sample(
                     turn * Pose::Similar(step, 0, (upright.tl() + upright.br()) / 2), size),
                 cv::Mat::zeros(size, CV_8U)};
  std::vector<cv::Point> corners(found.outline.size());
  std::ranges::transform(found.outline, corners.begin(),
                         Pose::Similar(step, 0, upright.tl()).Inverse());
  cv::fillPoly(cut_out.mask, corners, 255);
  return cut_out;
}

}  // namespace ventral
