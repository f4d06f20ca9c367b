#include "core/enrollment/fixed_camera.h"

#include <opencv2/imgproc.hpp>

#include "core/enrollment/arm.h"
#include "core/enrollment/camera_motion.h"
#include "core/enrollment/color_model.h"
#include "core/enrollment/graph_cut.h"
#include "core/enrollment/plate.h"

// The middle of a turning object never uncovers the scene behind it, so no average of the frames
// shows the empty scene. Instead the masks and the plate are found in turns: a first guess from the
// colors of the area in which anything changes, a plate from what those masks leave uncovered,
// better masks from plate and colors together, and so on.
namespace ventral {
namespace {

constexpr size_t kKeyPictures = 24;  // Plate and colors are learned from this many.
constexpr int kPlateRounds = 3;
constexpr double kMaxShake = 0.1;        // Of the picture's side.
constexpr double kMinSteadyShare = 0.8;  // Of the pictures.
constexpr double kMinSweep = 0.004;      // Of the picture's area; less is flicker.
constexpr double kMaxSweep = 0.8;        // More, and the whole scene changes.
constexpr int kSweepMargin = 6;          // Pixels by which the object may reach past its sweep.
constexpr int kSurroundings = 30;    // Pixels around the sweep whose colors count as the scene's.
constexpr float kColorWeight = 0.5;  // Against the plate, which knows each pixel.
constexpr float kHiddenEvidence = 0.7;  // For a pixel that was covered in every picture.
constexpr float kPlateSmoothness = 6;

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

// Everywhere that the object ever is: the main area that changes, with what it encloses.
cv::Mat FindSweep(const Pictures& keys) {
  constexpr int kMinChanges = 2;  // Once could be a damaged frame.
  const cv::Size size = keys.front().size();
  const Plate median(keys, Masks(keys.size(), cv::Mat::zeros(size, CV_8UC1)));
  cv::Mat changes = cv::Mat::zeros(size, CV_8UC1);
  for (const cv::Mat& key : keys) changes += median.Changed(key) / 255;
  cv::Mat changing = changes >= kMinChanges;
  cv::medianBlur(changing, changing, 3);
  return FillHoles(HeaviestPart(Shrink(Grow(changing, 3), 3), Centrality(size)));
}

// The scene repeats itself from picture to picture, and a turning object hardly does. These
// weights let a pixel's color count toward one or the other before the masks can be trusted.
struct ColorWeights {
  cv::Mat novel;
  cv::Mat repeated;
};

std::vector<ColorWeights> WeighByRepetition(const Pictures& keys, cv::Rect area) {
  constexpr int kRepeatLevels = 8;
  std::vector<cv::Mat> repeats(keys.size());
  for (cv::Mat& count : repeats) count = cv::Mat::zeros(keys.front().size(), CV_8UC1);
  for (size_t i = 0; i < keys.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const cv::Mat same = (ColorDifference(keys[i](area), keys[j](area)) < kRepeatLevels) & 1;
      repeats[i](area) += same;
      repeats[j](area) += same;
    }
  }
  cv::Mat1b novel(1, 256), repeated(1, 256);
  for (int count = 0; count < 256; ++count) {
    const double share = count / static_cast<double>(keys.size());
    novel(count) = cv::saturate_cast<uint8_t>(255.0 / ((1 + count) * (1 + count)));
    repeated(count) = cv::saturate_cast<uint8_t>(255 * share * share);
  }
  std::vector<ColorWeights> weights(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    cv::LUT(repeats[i], novel, weights[i].novel);
    cv::LUT(repeats[i], repeated, weights[i].repeated);
  }
  return weights;
}

class MoverFinder {
 public:
  MoverFinder(const Pictures& keys, const cv::Mat& sweep)
      : reach_(Grow(FillHull(sweep), kSweepMargin)),
        around_(Grow(reach_, kSurroundings)),
        centrality_(Centrality(sweep.size())),
        weights_(WeighByRepetition(keys, cv::boundingRect(reach_))) {
    // Deep inside the sweep the object is nearly always present, near its rim seldom.
    cv::Mat depth, weight;
    cv::distanceTransform(sweep, depth, cv::DIST_L2, 3);
    cv::normalize(depth, depth, 1, 0, cv::NORM_INF);
    depth.convertTo(weight, CV_8U, 255);
    ColorCounts object, scene;
    for (size_t i = 0; i < keys.size(); ++i) {
      object.Add(keys[i], weights_[i].novel.mul(weight, 1.0 / 255));
      scene.Add(keys[i], (around_ & ~sweep) | weights_[i].repeated);
    }
    odds_.emplace(object, scene);
    prior_ = 2 * depth - 0.3;
    prior_.setTo(-2, ~sweep);
    for (int round = 0; round < kPlateRounds; ++round) Learn(keys);
  }

  [[nodiscard]] cv::Mat Find(const cv::Mat& picture) const {
    const cv::Rect area = PadBox(cv::boundingRect(reach_), 1, picture.size());
    cv::Mat evidence = kColorWeight * odds_->Evidence(picture(area)) + prior_(area);
    if (plate_) evidence += plate_->Evidence(picture, area);
    evidence.setTo(-kCertain, ~reach_(area));
    SettleClearAreas(evidence);
    cv::Mat mask = cv::Mat::zeros(picture.size(), CV_8UC1);
    HeaviestPart(CutAlongEdges(picture(area), evidence, kPlateSmoothness), centrality_(area))
        .copyTo(mask(area));
    return mask;
  }

 private:
  void Learn(const Pictures& keys) {
    ColorCounts object, scene;
    Masks covered;
    for (size_t i = 0; i < keys.size(); ++i) {
      const cv::Mat mask = Find(keys[i]);
      covered.push_back(Grow(mask, 1));
      object.Add(keys[i], mask & weights_[i].novel);
      scene.Add(keys[i], (around_ & ~covered.back()) | weights_[i].repeated);
    }
    odds_.emplace(object, scene);
    plate_.emplace(keys, covered);
    prior_ = 0;
    prior_.setTo(kHiddenEvidence, ~plate_->known());
  }

  cv::Mat reach_;
  cv::Mat around_;
  cv::Mat centrality_;
  std::vector<ColorWeights> weights_;
  cv::Mat prior_;
  std::optional<ColorOdds> odds_;
  std::optional<Plate> plate_;
};

}  // namespace

std::optional<Masks> SegmentFromFixedCamera(const Pictures& pictures) {
  const std::optional<Steadied> steadied = Steady(pictures);
  if (!steadied) return std::nullopt;
  const cv::Mat sweep = FindSweep(steadied->keys);
  if (Coverage(sweep) > kMaxSweep) return std::nullopt;
  Masks masks(pictures.size(), cv::Mat::zeros(sweep.size(), CV_8UC1));
  if (Coverage(sweep) < kMinSweep) return masks;

  const MoverFinder finder(steadied->keys, sweep);
  for (size_t i = 0; i < pictures.size(); ++i) {
    if (steadied->motions[i]) masks[i] = finder.Find(steadied->pictures[i]);
  }
  masks = RemoveArm(steadied->pictures, masks);
  for (size_t i = 0; i < pictures.size(); ++i) {
    const std::optional<cv::Matx33d>& motion = steadied->motions[i];
    if (!motion || *motion == cv::Matx33d::eye()) continue;
    cv::Mat moved;
    cv::warpPerspective(masks[i], moved, *motion, sweep.size());
    masks[i] = moved > 127;
  }
  return masks;
}

}  // namespace ventral
