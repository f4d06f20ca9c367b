#include "core/enrollment/box.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "core/enrollment/color_model.h"
#include "core/enrollment/graph_cut.h"

namespace ventral {
namespace {

constexpr int kBoxRounds = 3;
constexpr float kBoxSmoothness = 4;
constexpr double kMinBoxSpan = 0.6;  // Overlap of the mask's own box with the given one.
constexpr double kMinBoxFill = 0.3;  // Of the box's area.

constexpr int kFollowReach = 8;  // Pixels that the outline may stray from where flow puts it.
constexpr int kFollowSurroundings = 40;  // Pixels around the object whose colors count against it.
constexpr float kFollowSmoothness = 6;
constexpr int kFirstPictureWeight = 255;  // The user vouched for the first picture only,
constexpr int kLaterPictureWeight = 8;    // so a later one shifts the object's colors slowly.

cv::Mat CutInBox(const cv::Mat& picture, cv::Rect box) {
  const cv::Mat around = [&] {
    cv::Mat mask = cv::Mat::zeros(picture.size(), CV_8UC1);
    mask(PadBox(box, std::max(box.width, box.height) / 3 + 2, picture.size())) = 255;
    return mask;
  }();
  // From 1.5 in the middle of the box to -0.5 in its corners.
  cv::Mat prior(picture.size(), CV_32FC1, cv::Scalar(-kCertain));
  cv::Mat(2 * Centrality(box.size()) - 0.5).copyTo(prior(box));

  cv::Mat mask = RoundedMask(picture.size(), box);
  for (int round = 0; round < kBoxRounds; ++round) {
    ColorCounts object, scene;
    object.Add(picture, mask);
    scene.Add(picture, around & ~mask);
    mask =
        CutAlongEdges(picture, ColorOdds(object, scene).Evidence(picture) + prior, kBoxSmoothness);
  }
  constexpr double kLeastPart = 0.1;
  return FillHoles(LargeParts(mask, kLeastPart));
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

cv::Mat SegmentInBox(const cv::Mat& picture, cv::Rect box) {
  cv::Mat mask = CutInBox(picture, box);
  if (BoxOverlap(cv::boundingRect(mask), box) < kMinBoxSpan || Coverage(mask(box)) < kMinBoxFill) {
    return RoundedMask(picture.size(), box);
  }
  ReachSides(mask, box);
  return mask;
}

Masks FollowBox(const Pictures& pictures, cv::Rect box) {
  // A box drawn on a video is often loose, so here the mask need not span it.
  Masks masks = {CutInBox(pictures.front(), box)};
  if (Coverage(masks.front()(box)) < kMinBoxFill / 2) {
    masks.front() = RoundedMask(pictures.front().size(), box);
  }
  const auto tracker = cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_FAST);
  tracker->setFinestScale(1);
  ColorCounts object, scene;
  for (size_t i = 1; i < pictures.size(); ++i) {
    const cv::Mat &last = pictures[i - 1], &last_mask = masks.back();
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
    SettleClearAreas(evidence);
    constexpr double kLeastPart = 0.15;
    masks.push_back(
        FillHoles(LargeParts(CutAlongEdges(pictures[i], evidence, kFollowSmoothness), kLeastPart)));
  }
  return masks;
}

}  // namespace ventral
