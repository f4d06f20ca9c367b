#include "core/enrollment/segment/motion/fixed_camera.h"

#include <opencv2/imgproc.hpp>

#include "core/enrollment/segment/motion/arm.h"
#include "core/enrollment/segment/motion/camera_motion.h"
#include "core/enrollment/segment/motion/mover_finder.h"
#include "core/enrollment/segment/motion/sweep.h"

namespace ventral {
namespace {

constexpr size_t kKeyPictures = 24;      // Plate and colors are learned from this many.
constexpr double kMaxShake = 0.1;        // Of the picture's side.
constexpr double kMinSteadyShare = 0.8;  // Of the pictures.
constexpr double kMinSweep = 0.004;      // Of the picture's area; less is flicker.
constexpr double kMaxSweep = 0.8;        // More, and the whole scene changes.

// The pictures as if taken from one spot at one exposure.
struct Steadied {
  Pictures pictures;
  std::vector<std::optional<cv::Matx33d>> motions;  // Nothing where a picture could not be placed.
  Pictures keys;
};

std::optional<Steadied> Steady(const Pictures& pictures) {
  const cv::Mat& reference = pictures[pictures.size() / 2];
  const Landmarks landmarks(reference);
  Steadied steadied;
  Pictures placed;
  for (const cv::Mat& picture : pictures) {
    std::optional<cv::Matx33d> motion = landmarks.Locate(picture);
    if (motion && Travel(*motion, picture.size()) > kMaxShake) motion.reset();
    steadied.motions.push_back(motion);
    steadied.pictures.push_back(motion ? AlignTo(reference, picture, *motion) : picture);
    if (motion) placed.push_back(steadied.pictures.back());
  }
  if (static_cast<double>(placed.size()) < kMinSteadyShare * static_cast<double>(pictures.size())) {
    return std::nullopt;
  }
  for (const size_t i : SpreadIndices(placed.size(), kKeyPictures)) {
    steadied.keys.push_back(placed[i]);
  }
  return steadied;
}

}  // namespace

std::optional<Masks> SegmentFromFixedCamera(const Pictures& pictures) {
  const std::optional<Steadied> steadied = Steady(pictures);
  if (!steadied) return std::nullopt;
  const Sweep sweep = FindSweep(steadied->keys);
  if (Coverage(sweep.changing) > kMaxSweep) return std::nullopt;
  Masks masks(pictures.size(), cv::Mat::zeros(sweep.hull.size(), CV_8UC1));
  if (Coverage(sweep.changing) < kMinSweep) return masks;

  const MoverFinder finder(steadied->keys, sweep);
  for (size_t i = 0; i < pictures.size(); ++i) {
    if (steadied->motions[i]) masks[i] = finder.Find(steadied->pictures[i]);
  }
  masks = RemoveArm(steadied->pictures, masks);
  for (size_t i = 0; i < pictures.size(); ++i) {
    const std::optional<cv::Matx33d>& motion = steadied->motions[i];
    if (!motion || *motion == cv::Matx33d::eye()) continue;
    cv::Mat moved;
    cv::warpPerspective(masks[i], moved, *motion, sweep.hull.size());
    masks[i] = moved > 127;
  }
  return masks;
}

}  // namespace ventral
