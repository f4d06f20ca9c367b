#include "core/enrollment/segment/motion.h"

#include <opencv2/imgproc.hpp>

#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/camera_motion.h"
#include "core/enrollment/segment/mask.h"

namespace ventral {
namespace {

constexpr int kMotionSide = 320;  // Pixels.
constexpr size_t kKeyPictures = 12;
constexpr double kMaxShake = 0.1;       // Of the picture's side.
constexpr double kMaxStrayShare = 0.2;  // Of the pictures.
constexpr double kMinMoving = 0.004;    // Of the picture's area; less is flicker.
constexpr double kMaxSweep = 0.8;       // More, and the whole scene changes.

// What a difference between aligned pictures must pass, in levels and as a share of the contrast.
struct Tolerance {
  int noise;
  double misalignment;
};
constexpr Tolerance kWhenStill{8, 0.2};
constexpr Tolerance kWhenMoving{16, 0.35};

cv::Mat Changed(const cv::Mat& picture, const cv::Mat& aligned, Tolerance tolerance) {
  constexpr int kNoiseMultiple = 3;  // Of the median difference.
  const cv::Mat difference = ColorDifference(picture, aligned);
  cv::Mat changed =
      difference >
      tolerance.misalignment * cv::min(LocalContrast(picture), LocalContrast(aligned)) +
          std::max(tolerance.noise, kNoiseMultiple * MedianLevel(difference));
  cv::medianBlur(changed, changed, 3);
  return changed;
}

// The pictures as if taken from one spot at one exposure. Nothing if the camera did not stand
// still.
std::optional<Pictures> Steady(const Pictures& pictures) {
  const cv::Mat& reference = pictures[pictures.size() / 2];
  const Landmarks landmarks(reference);
  Pictures steadied(pictures.size(), reference);
  size_t strays = 0;
  for (size_t i = 0; i < pictures.size(); ++i) {
    const std::optional<cv::Matx33d> motion = landmarks.Locate(pictures[i]);
    if (motion && Travel(*motion, reference.size()) <= kMaxShake) {
      steadied[i] = AlignTo(reference, pictures[i], *motion);
    } else if (++strays > kMaxStrayShare * pictures.size()) {
      return std::nullopt;
    }
  }
  return steadied;
}

// The empty scene, wherever it ever shows: what comes back unchanged most often. A turning object
// may hide a place for longer, but does not stay the same.
cv::Mat EmptyScene(const Pictures& pictures) {
  constexpr int kSameLevels = 10;
  const std::vector<size_t> keys = SpreadIndices(pictures.size(), kKeyPictures);
  cv::Mat scene = pictures[keys[0]].clone();
  cv::Mat most = cv::Mat::zeros(scene.size(), CV_8UC1);
  for (const size_t i : keys) {
    cv::Mat matches = cv::Mat::zeros(scene.size(), CV_8UC1);
    for (const size_t j : keys)
      matches += (ColorDifference(pictures[i], pictures[j]) < kSameLevels) / kKeyPictures;
    cv::blur(matches, matches, {9, 9});
    pictures[i].copyTo(scene, matches > most);
    most = cv::max(most, matches);
  }
  return scene;
}

Motion CompareWithScene(const Pictures& steadied) {
  constexpr int kGap = 4;             // Pixels, each way, between changes that belong together.
  constexpr double kCoreDepth = 0.7;  // From here inward, a turning object mostly hides the scene.
  const auto close = [](const cv::Mat& mask) { return FillHoles(Shrink(Grow(mask, kGap), kGap)); };
  const cv::Mat scene = EmptyScene(steadied);
  Masks changed;
  cv::Mat changes = cv::Mat::zeros(scene.size(), CV_8UC1);
  for (const cv::Mat& picture : steadied)
    changes += changed.emplace_back(Changed(scene, picture, kWhenStill)) / 255;
  const int damaged_frames = steadied.size() > kKeyPictures / 2 ? 1 : 0;
  Motion motion{true, close(changes > damaged_frames)};
  const double share = Coverage(motion.sweep);
  if (share < kMinMoving || share > kMaxSweep) return {share >= kMinMoving};

  // A plain cup looks the same as it turns, and so passes for the scene.
  const bool scene_is_empty =
      2 * cv::mean(changes, Depth(motion.sweep) > kCoreDepth)[0] > steadied.size();
  for (const cv::Mat& mask : changed)
    motion.vacated.push_back(motion.sweep & ~Grow(close(mask), 1) & (scene_is_empty ? 255 : 0));
  return motion;
}

// The share of a picture that does not move with the scene.
double Parallax(const cv::Mat& picture, const cv::Mat& later) {
  const std::optional<cv::Matx33d> motion = Landmarks(picture).Locate(later);
  // A scene too deep to be followed has parallax everywhere.
  if (!motion) return 1;
  return Coverage(Changed(picture, AlignTo(picture, later, *motion), kWhenMoving));
}

}  // namespace

Motion FindMotion(const Pictures& pictures) {
  Pictures small;
  for (const cv::Mat& picture : pictures) small.push_back(FitWithin(picture, kMotionSide).clone());
  if (const std::optional<Pictures> steadied = Steady(small)) return CompareWithScene(*steadied);
  constexpr size_t kParallaxGap = 2;  // Pictures.
  std::vector<double> shares;
  for (const size_t i : SpreadIndices(small.size(), kKeyPictures)) {
    shares.push_back(Parallax(
        small[i], small[i >= kParallaxGap ? i - kParallaxGap
                                          : std::min(i + kParallaxGap, small.size() - 1)]));
  }
  return {Median(shares) >= kMinMoving / 2};
}

}  // namespace ventral
