#include "core/enrollment/segment/motion/moving_camera.h"

#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/color_model.h"
#include "core/enrollment/segment/graph_cut.h"
#include "core/enrollment/segment/motion/arm.h"
#include "core/enrollment/segment/motion/camera_motion.h"

namespace ventral {
namespace {

constexpr size_t kOrbitKeyPictures = 16;
constexpr int kOrbitRounds = 2;
constexpr size_t kParallaxGap = 3;       // Pictures between two that are compared.
constexpr int kParallaxLevels = 16;      // A smaller difference is noise or blur.
constexpr double kMinParallax = 0.004;   // Of the picture's area.
constexpr double kMinConvincing = 0.7;   // Of the masks.
constexpr double kMinDistinct = 1.5;     // Mean log odds of the object's colors.
constexpr int kOrbitReach = 16;          // Pixels around the likely object that are looked at.
constexpr double kLeastOrbitPart = 0.3;  // Of the largest part.
constexpr float kOrbitSmoothness = 8;

// The main area that does not move with the scene, or nothing if the scene cannot be followed.
std::optional<cv::Mat> FindParallax(const Pictures& pictures, size_t at,
                                    const cv::Mat& centrality) {
  const cv::Mat& picture = pictures[at];
  const cv::Mat& other =
      pictures[at >= kParallaxGap ? at - kParallaxGap
                                  : std::min(at + kParallaxGap, pictures.size() - 1)];
  const std::optional<cv::Matx33d> motion = Landmarks(picture).Locate(other);
  if (!motion) return std::nullopt;
  const cv::Mat aligned = AlignTo(picture, other, *motion);
  constexpr double kMisalignment = 0.35;  // Of the local contrast.
  const cv::Mat tolerance =
      kMisalignment * cv::min(LocalContrast(picture), LocalContrast(aligned)) + kParallaxLevels;
  cv::Mat changed = ColorDifference(picture, aligned) > tolerance;
  cv::medianBlur(changed, changed, 3);
  constexpr int kGap = 8;  // Pixels between changes that belong together.
  return FillHull(changed & HeaviestPart(Grow(changed, kGap), centrality));
}

cv::Mat CutCentralObject(const cv::Mat& picture, const ColorOdds& odds, const cv::Mat& centrality) {
  cv::Mat evidence = odds.Evidence(picture) + 2 * centrality - 1.5;
  cv::Mat smoothed;
  cv::blur(evidence, smoothed, {9, 9});
  const cv::Mat likely = LargeParts(smoothed > 0, kLeastOrbitPart / 2);
  evidence.setTo(-kCertain, ~HeaviestPart(Grow(likely, kOrbitReach), centrality));
  // A band in one of the scene's colors splits the object, so large parts close by are joined.
  const cv::Mat parts =
      LargeParts(CutAlongEdges(picture, evidence, kOrbitSmoothness), kLeastOrbitPart);
  const cv::Mat main_part = HeaviestPart(parts, centrality);
  if (cv::countNonZero(main_part) == cv::countNonZero(parts)) return FillHoles(parts);
  return FillHoles(HeaviestPart(Shrink(Grow(parts, kOrbitReach), kOrbitReach), centrality));
}

// Some part of any room can be cut out by color. An object has colors of its own, stays in the
// picture, and is where it was a moment ago.
bool StandsOut(const Pictures& pictures, const Masks& masks, const ColorOdds& odds) {
  constexpr double kMinCarryOver = 0.3;  // Overlap of the boxes in consecutive pictures.
  const std::vector<size_t> keys = SpreadIndices(pictures.size() - 1, 2 * kOrbitKeyPictures);
  const auto convincing = std::ranges::count_if(keys, [&](size_t i) {
    return !CutByEdge(masks[i]) &&
           Overlap(cv::boundingRect(masks[i]), cv::boundingRect(masks[i + 1])) >= kMinCarryOver &&
           cv::mean(odds.Evidence(pictures[i]), masks[i])[0] >= kMinDistinct;
  });
  return static_cast<double>(convincing) > kMinConvincing * static_cast<double>(keys.size());
}

}  // namespace

Masks SegmentFromMovingCamera(const Pictures& pictures) {
  const cv::Size size = pictures.front().size();
  const std::vector<size_t> keys = SpreadIndices(pictures.size(), kOrbitKeyPictures);
  const cv::Mat centrality = Centrality(size);
  cv::Mat central_weight;
  cv::Mat(centrality.mul(centrality)).convertTo(central_weight, CV_8U, 255);
  const cv::Mat border = BorderBand(size, std::min(size.width, size.height) / 8);
  Masks nothing(pictures.size(), cv::Mat::zeros(size, CV_8UC1));

  ColorCounts object;
  ColorCounts scene;
  std::vector<double> parallax_areas;
  for (const size_t i : keys) {
    // A scene too deep to be followed has parallax everywhere.
    const cv::Mat parallax = FindParallax(pictures, i, centrality).value_or(~border);
    parallax_areas.push_back(Coverage(parallax));
    object.Add(pictures[i], central_weight & parallax);
    scene.Add(pictures[i], border | ~parallax);
  }
  if (Quantile(parallax_areas, 0.75, Between::kNearer) < kMinParallax) return nothing;

  ColorOdds odds(object, scene);
  for (int round = 0; round < kOrbitRounds; ++round) {
    object = ColorCounts();
    scene = ColorCounts();
    for (const size_t i : keys) {
      const cv::Mat mask = CutCentralObject(pictures[i], odds, centrality);
      object.Add(pictures[i], mask);
      scene.Add(pictures[i], ~mask);
    }
    odds = ColorOdds(object, scene);
  }
  Masks masks;
  for (const cv::Mat& picture : pictures) {
    masks.push_back(CutCentralObject(picture, odds, centrality));
  }
  masks = RemoveArm(pictures, masks);
  return StandsOut(pictures, masks, odds) ? masks : nothing;
}

}  // namespace ventral
