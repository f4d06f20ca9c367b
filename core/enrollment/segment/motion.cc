#include "core/enrollment/segment/motion.h"

#include <opencv2/imgproc.hpp>

#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/camera_motion.h"
#include "core/enrollment/segment/mask.h"

namespace ventral {
namespace {

constexpr int kMotionSide = 320;  // Pixels.
constexpr size_t kKeyPictures = 12;
constexpr double kMaxShake = 0.1;        // Of the picture's side.
constexpr double kMinSteadyShare = 0.8;  // Of the pictures.
constexpr double kMinMoving = 0.004;     // Of the picture's area; less is flicker.
constexpr double kMaxSweep = 0.8;        // More, and the whole scene changes.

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

// Nothing if the camera did not stand still.
std::optional<cv::Mat> FindSweep(const Pictures& keys) {
  const cv::Mat& reference = keys[keys.size() / 2];
  const Landmarks landmarks(reference);
  cv::Mat changes = cv::Mat::zeros(reference.size(), CV_8UC1);
  size_t steady = 0;
  for (const cv::Mat& key : keys) {
    const std::optional<cv::Matx33d> motion = landmarks.Locate(key);
    if (!motion || Travel(*motion, key.size()) > kMaxShake) continue;
    ++steady;
    changes += Changed(reference, AlignTo(reference, key, *motion), kWhenStill) / 255;
  }
  if (steady < kMinSteadyShare * keys.size()) return std::nullopt;
  constexpr int kGap = 4;  // Pixels, each way, between changes that belong together.
  const int damaged_frames = keys.size() > kKeyPictures / 2 ? 1 : 0;
  return FillHoles(Shrink(Grow(changes > damaged_frames, kGap), kGap));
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
  Pictures keys;
  const std::vector<size_t> chosen = SpreadIndices(pictures.size(), kKeyPictures);
  for (const size_t i : chosen) keys.push_back(FitWithin(pictures[i], kMotionSide));
  if (const std::optional<cv::Mat> sweep = FindSweep(keys)) {
    const double share = Coverage(*sweep);
    return {share >= kMinMoving, share >= kMinMoving && share <= kMaxSweep ? *sweep : cv::Mat()};
  }
  constexpr size_t kParallaxGap = 2;  // Pictures.
  std::vector<double> shares;
  for (size_t k = 0; k < keys.size(); ++k) {
    const size_t other = chosen[k] >= kParallaxGap
                             ? chosen[k] - kParallaxGap
                             : std::min(chosen[k] + kParallaxGap, pictures.size() - 1);
    shares.push_back(Parallax(keys[k], FitWithin(pictures[other], kMotionSide)));
  }
  return {Median(shares) >= kMinMoving / 2, {}};
}

}  // namespace ventral
