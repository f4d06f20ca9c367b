#include "core/enrollment/segment/motion/sweep.h"

#include <opencv2/imgproc.hpp>

#include "core/enrollment/segment/color_model.h"
#include "core/enrollment/segment/motion/plate.h"

namespace ventral {
namespace {

constexpr int kMinChanges = 2;  // Pictures; once could be a damaged frame.
constexpr int kSweepGap = 7;    // Pixels, each way, between changes that belong to one object.

constexpr double kCoreDepth = 0.6;  // From here inward, a turning object hides the scene.
constexpr int kPlainReach = 16;     // Pixels around the hull that may still be the object.
constexpr double kOverScene = 2.9;  // Log odds of a color in the core against the scene,
constexpr double kOverRim = -0.8;   // and against the rim, where furniture behind the object shows.

cv::Mat FindChanging(const Pictures& pictures, const Plate& median) {
  const cv::Size size = pictures.front().size();
  cv::Mat changes = cv::Mat::zeros(size, CV_8UC1);
  for (const cv::Mat& picture : pictures) changes += median.Changed(picture) / 255;
  cv::Mat changing = changes >= kMinChanges;
  cv::medianBlur(changing, changing, 3);
  const cv::Mat main_area = HeaviestPart(Grow(changing, kSweepGap), Centrality(size));
  return FillHoles(Shrink(Grow(changing, 3), 3) & main_area);
}

cv::Mat DepthIn(const cv::Mat& mask) {
  cv::Mat depth;
  cv::distanceTransform(mask, depth, cv::DIST_L2, 3);
  cv::normalize(depth, depth, 1, 0, cv::NORM_INF);
  return depth;
}

// Picks out the colors that fill the middle of what changes and do not occur in the scene.
class CoreColors {
 public:
  CoreColors(const Pictures& pictures, const cv::Mat& hull)
      : CoreColors(Count(pictures, DepthIn(hull) >= kCoreDepth),
                   Count(pictures, hull & (DepthIn(hull) < kCoreDepth / 2)),
                   Count(pictures, ~Grow(hull, kPlainReach))) {}

  [[nodiscard]] cv::Mat In(const cv::Mat& picture) const {
    return (against_scene_.Evidence(picture) >= kOverScene) &
           (against_rim_.Evidence(picture) >= kOverRim);
  }

 private:
  CoreColors(const ColorCounts& core, const ColorCounts& rim, const ColorCounts& scene)
      : against_rim_(core, rim), against_scene_(core, scene) {}

  static ColorCounts Count(const Pictures& pictures, const cv::Mat& where) {
    ColorCounts counts;
    for (const cv::Mat& picture : pictures) counts.Add(picture, where);
    return counts;
  }

  ColorOdds against_rim_;
  ColorOdds against_scene_;
};

}  // namespace

// Of a plain can on a turntable, only the label changes. The rest is known by its color.
Sweep FindSweep(const Pictures& pictures) {
  const cv::Mat blank = cv::Mat::zeros(pictures.front().size(), CV_8UC1);
  const Plate median(pictures, Masks(pictures.size(), blank));
  Sweep sweep;
  sweep.changing = FindChanging(pictures, median);

  const CoreColors core(pictures, FillHull(sweep.changing));
  for (const cv::Mat& picture : pictures) {
    sweep.core_colored.push_back(core.In(picture));
  }
  const cv::Mat plain = Grow(Shrink(core.In(median.colors()), 1), 1);
  cv::Mat weight;
  sweep.changing.convertTo(weight, CV_32F);
  sweep.hull = FillHull(sweep.changing | HeaviestPart(sweep.changing | plain, weight));
  sweep.depth = DepthIn(sweep.hull);
  return sweep;
}

}  // namespace ventral
