#include "core/enrollment/moving_camera.h"

#include <opencv2/imgproc.hpp>

#include "core/enrollment/arm.h"
#include "core/enrollment/camera_motion.h"
#include "core/enrollment/color_model.h"
#include "core/enrollment/graph_cut.h"

namespace ventral {
namespace {

constexpr size_t kOrbitKeyPictures = 16;
constexpr int kOrbitRounds = 2;
constexpr size_t kParallaxGap = 3;      // Pictures between two that are compared.
constexpr int kParallaxLevels = 16;     // A smaller difference is noise or blur.
constexpr double kMinParallax = 0.004;  // Of the picture's area.
constexpr double kMinEnclosed = 0.6;    // Of the masks stay clear of the picture's edge.
constexpr double kMinDistinct = 1.5;    // Mean log odds of the object's colors.
constexpr int kOrbitReach = 16;         // Pixels around the likely object that are looked at.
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
  evidence.setTo(-kCertain, ~Grow(HeaviestPart(smoothed > 0, centrality), kOrbitReach));
  SettleClearAreas(evidence);
  return FillHoles(HeaviestPart(CutAlongEdges(picture, evidence, kOrbitSmoothness), centrality));
}

}  // namespace

Masks SegmentFromMovingCamera(const Pictures& pictures) {
  const cv::Size size = pictures.front().size();
  const std::vector<size_t> keys = SpreadIndices(pictures.size(), kOrbitKeyPictures);
  const cv::Mat centrality = Centrality(size);
  cv::Mat central_weight;
  cv::Mat(centrality.mul(centrality)).convertTo(central_weight, CV_8U, 255);
  const cv::Mat border = BorderBand(size, std::min(size.width, size.height) / 8);
  Masks masks(pictures.size(), cv::Mat::zeros(size, CV_8UC1));

  ColorCounts object, scene;
  std::vector<double> parallax_areas;
  for (const size_t i : keys) {
    // A scene too deep to be followed has parallax everywhere.
    const cv::Mat parallax = FindParallax(pictures, i, centrality).value_or(~border);
    parallax_areas.push_back(Coverage(parallax));
    object.Add(pictures[i], central_weight & parallax);
    scene.Add(pictures[i], border | ~parallax);
  }
  if (Quantile(parallax_areas, 0.75) < kMinParallax) return masks;

  ColorOdds odds(object, scene);
  std::vector<double> distinctness;
  double enclosed = 0;
  for (int round = 0; round < kOrbitRounds; ++round) {
    object = ColorCounts();
    scene = ColorCounts();
    distinctness.clear();
    enclosed = 0;
    for (const size_t i : keys) {
      const cv::Mat mask = CutCentralObject(pictures[i], odds, centrality);
      object.Add(pictures[i], mask);
      scene.Add(pictures[i], ~mask);
      distinctness.push_back(cv::mean(odds.Evidence(pictures[i]), mask)[0]);
      if (Coverage(mask) > 0 && !TouchesBorder(mask))
        enclosed += 1.0 / static_cast<double>(keys.size());
    }
    odds = ColorOdds(object, scene);
  }
  if (enclosed < kMinEnclosed || Median(distinctness) < kMinDistinct) return masks;

  for (size_t i = 0; i < pictures.size(); ++i) {
    masks[i] = CutCentralObject(pictures[i], odds, centrality);
  }
  return masks;
}

}  // namespace ventral
