#include "core/enrollment/segment/motion/arm.h"

#include <opencv2/imgproc.hpp>

#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/color_model.h"
#include "core/enrollment/segment/graph_cut.h"

namespace ventral {
namespace {

constexpr size_t kArmKeyPictures = 24;
constexpr int kEntryBand = 8;         // Pixels from the edge; steadying blanks the outermost ones.
constexpr double kMinEntering = 0.3;  // Of the pictures, for the mover to count as held.
constexpr double kAlwaysEntering = 0.85;  // Likewise, when the object could pass for skin.
constexpr double kArmEnd = 0.3;           // Of the way from the edge to the mover's far end.
constexpr double kObjectStart = 0.7;      // Likewise.
constexpr double kMinSkinShare = 0.1;  // Of what lies before the object; the rest may be a sleeve.
constexpr float kArmSmoothness = 4;
constexpr int kFingerRadius = 2;  // Pixels; anything thinner is a fringe left along the hand.

// Skin of any complexion lies in this range of hues. So do wood and cardboard.
cv::Mat SkinColored(const cv::Mat& bgr) {
  cv::Mat ycrcb;
  cv::Mat skin;
  cv::cvtColor(bgr, ycrcb, cv::COLOR_BGR2YCrCb);
  cv::inRange(ycrcb, cv::Scalar(30, 134, 88), cv::Scalar(255, 175, 130), skin);
  return skin;
}

// CV_32FC1: 0 where the mask enters the picture, 1 at its farthest point. Empty if it does not.
cv::Mat WayFromEntry(const cv::Mat& mask) {
  const cv::Mat entry = mask & BorderBand(mask.size(), kEntryBand);
  if (cv::countNonZero(entry) == 0) return {};
  cv::Mat way;
  cv::distanceTransform(~entry, way, cv::DIST_L2, 3);
  way.setTo(0, ~mask);
  cv::normalize(way, way, 1, 0, cv::NORM_INF);
  return way;
}

cv::Mat CutOffArm(const cv::Mat& picture, const cv::Mat& mask, const ColorOdds& odds) {
  cv::Mat evidence = odds.Evidence(picture);
  if (const cv::Mat way = WayFromEntry(mask); !way.empty()) evidence += 2 * way - 1;
  evidence.setTo(-kCertain, ~mask);
  const cv::Mat object = CutAlongEdges(picture, evidence, kArmSmoothness);
  // A thumb can cut the object in two.
  constexpr double kLeastPart = 0.25;
  const cv::Mat parts = LargeParts(Grow(Shrink(object, kFingerRadius), kFingerRadius), kLeastPart);
  // Within the object's outline, only fingers are not the object, whatever color the sleeve is.
  const cv::Mat enclosed = FillHull(parts) & mask & ~SkinColored(picture);
  return FillHoles(parts | Grow(Shrink(enclosed, 1), 1));
}

}  // namespace

Masks RemoveArm(const Pictures& pictures, const Masks& masks) {
  const std::vector<size_t> keys = SpreadIndices(pictures.size(), kArmKeyPictures);
  ColorCounts object;
  ColorCounts arm;
  std::vector<double> near_skin;
  std::vector<double> far_skin;
  for (const size_t i : keys) {
    const cv::Mat way = WayFromEntry(masks[i]);
    if (way.empty()) continue;
    const cv::Mat near = masks[i] & (way < kObjectStart);
    const cv::Mat skin = SkinColored(pictures[i]);
    object.Add(pictures[i], way >= kObjectStart);
    arm.Add(pictures[i], (masks[i] & (way < kArmEnd)) | (near & skin));
    near_skin.push_back(Coverage(skin, near));
    far_skin.push_back(Coverage(skin, way >= kObjectStart));
  }
  const double entering = static_cast<double>(near_skin.size()) / static_cast<double>(keys.size());
  if (entering < kMinEntering || Median(near_skin) < kMinSkinShare) return masks;
  // An object in the color of skin that strays to the edge now and then is not its own arm.
  if (Median(far_skin) >= kMinSkinShare && entering < kAlwaysEntering) return masks;

  // The far end is only part of the object, so both sets of colors are learned once more.
  const ColorOdds first_odds(object, arm);
  object = ColorCounts();
  arm = ColorCounts();
  for (const size_t i : keys) {
    const cv::Mat held = CutOffArm(pictures[i], masks[i], first_odds);
    object.Add(pictures[i], held);
    arm.Add(pictures[i], masks[i] & ~held);
  }
  const ColorOdds odds(object, arm);
  Masks objects;
  for (size_t i = 0; i < pictures.size(); ++i) {
    objects.push_back(CutOffArm(pictures[i], masks[i], odds));
  }
  return objects;
}

}  // namespace ventral
