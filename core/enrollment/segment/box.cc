#include "core/enrollment/segment/box.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "core/base/geometry/overlap.h"
#include "core/enrollment/segment/color_model.h"
#include "core/enrollment/segment/graph_cut.h"

namespace ventral {
namespace {

constexpr int kBoxRounds = 3;
constexpr float kBoxSmoothness = 4;
constexpr double kMinBoxSpan = 0.6;   // Overlap of the mask's own box with the given one.
constexpr double kMinBoxFill = 0.25;  // Of the box's area.

constexpr int kFollowReach = 8;  // Pixels that the outline may stray from where flow puts it.
constexpr int kFollowSurroundings = 40;  // Pixels around the object whose colors count against it.
constexpr float kFollowSmoothness = 6;
constexpr int kFirstPictureWeight = 255;  // The user vouched for the first picture only,
constexpr int kLaterPictureWeight = 8;    // so a later one shifts the object's colors slowly.

// What lies around the object differs from picture to picture, so colors are learned from all.
Masks CutInBoxes(const Pictures& pictures, const std::vector<cv::Rect>& boxes) {
  Masks masks;
  for (size_t i = 0; i < pictures.size(); ++i) {
    masks.push_back(RoundedMask(pictures[i].size(), boxes[i]));
  }
  for (int round = 0; round < kBoxRounds; ++round) {
    ColorCounts object;
    ColorCounts scene;
    for (size_t i = 0; i < pictures.size(); ++i) {
      const cv::Rect around = WithSurroundings(boxes[i], pictures[i].size());
      object.Add(pictures[i], masks[i]);
      scene.Add(pictures[i](around), ~masks[i](around));
    }
    const ColorOdds odds(object, scene);
    for (size_t i = 0; i < pictures.size(); ++i) {
      // The prior runs from 1.5 in the middle of the box to -0.5 in its corners.
      const cv::Mat inside =
          odds.Evidence(pictures[i](boxes[i])) + 2 * Centrality(boxes[i].size()) - 0.5;
      cv::Mat evidence(pictures[i].size(), CV_32FC1, cv::Scalar(-kCertain));
      inside.copyTo(evidence(boxes[i]));
      masks[i] = CutAlongEdges(pictures[i], evidence, kBoxSmoothness);
    }
  }
  constexpr double kLeastPart = 0.1;
  for (cv::Mat& mask : masks) mask = FillHoles(LargeParts(mask, kLeastPart));
  return masks;
}

// Joins the mask to each side of the box that it falls short of.
void ReachSides(cv::Mat& mask, cv::Rect box) {
  std::vector<cv::Point> points;
  cv::findNonZero(mask, points);
  const auto [left, right] = std::ranges::minmax(points, {}, &cv::Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &cv::Point::y);
  const int width = std::max(1, std::min(box.width, box.height) / 8);
  cv::Mat inside = mask(box);
  const auto join = [&](cv::Point from, cv::Point to) {
    if (from != to) cv::line(inside, from - box.tl(), to - box.tl(), 255, width);
  };
  join(left, {box.x, left.y});
  join(right, {box.br().x - 1, right.y});
  join(top, {top.x, box.y});
  join(bottom, {bottom.x, box.br().y - 1});
}

// Where `mask` of the picture `from` lies in the picture `to`.
cv::Mat CarryMask(cv::DISOpticalFlow& tracker, const cv::Mat& mask, const cv::Mat& from,
                  const cv::Mat& to) {
  cv::Mat flow;
  tracker.calc(Gray(to), Gray(from), flow);
  for (int y = 0; y < flow.rows; ++y) {
    for (int x = 0; x < flow.cols; ++x) flow.at<cv::Point2f>(y, x) += cv::Point2f(cv::Point(x, y));
  }
  cv::Mat carried;
  cv::remap(mask, carried, flow, cv::noArray(), cv::INTER_LINEAR);
  return carried > 127;
}

}  // namespace

Masks SegmentInBoxes(const Pictures& pictures, const std::vector<cv::Rect>& boxes) {
  Masks masks = CutInBoxes(pictures, boxes);
  for (size_t i = 0; i < masks.size(); ++i) {
    if (Overlap(cv::boundingRect(masks[i]), boxes[i]) >= kMinBoxSpan &&
        Coverage(masks[i](boxes[i])) >= kMinBoxFill) {
      ReachSides(masks[i], boxes[i]);
    } else {
      masks[i] = RoundedMask(masks[i].size(), boxes[i]);
    }
  }
  return masks;
}

cv::Rect WithSurroundings(cv::Rect box, cv::Size picture) {
  return PadBox(box, std::max(box.width, box.height) / 3 + 2, picture);
}

Masks FollowBox(const Pictures& pictures, cv::Rect box) {
  // A box drawn on a video is often loose, so here the mask need not span it.
  Masks masks = CutInBoxes({pictures.front()}, {box});
  if (Coverage(masks.front()(box)) < kMinBoxFill / 2) {
    masks.front() = RoundedMask(pictures.front().size(), box);
  }
  const auto tracker = cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_FAST);
  tracker->setFinestScale(1);
  ColorCounts object;
  ColorCounts scene;
  for (size_t i = 1; i < pictures.size(); ++i) {
    const cv::Mat& last = pictures[i - 1];
    const cv::Mat& last_mask = masks.back();
    const int weight = i == 1 ? kFirstPictureWeight : kLaterPictureWeight;
    const cv::Rect around = PadBox(cv::boundingRect(last_mask), kFollowSurroundings, last.size());
    object.Add(last, last_mask & weight);
    scene.Add(last(around), ~last_mask(around) & weight);

    const cv::Mat carried = CarryMask(*tracker, last_mask, last, pictures[i]);
    cv::Mat prior;
    carried.convertTo(prior, CV_32F, 2.0 / 255, -1);
    cv::blur(prior, prior, {kFollowReach + 1, kFollowReach + 1});
    cv::Mat evidence = ColorOdds(object, scene).Evidence(pictures[i]) + 1.5 * prior;
    evidence.setTo(-kCertain, ~Grow(carried, kFollowReach));
    constexpr double kLeastPart = 0.15;
    masks.push_back(
        FillHoles(LargeParts(CutAlongEdges(pictures[i], evidence, kFollowSmoothness), kLeastPart)));
  }
  return masks;
}

}  // namespace ventral
