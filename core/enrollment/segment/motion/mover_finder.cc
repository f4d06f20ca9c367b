#include "core/enrollment/segment/motion/mover_finder.h"

#include <opencv2/imgproc.hpp>

#include "core/enrollment/segment/graph_cut.h"
#include "core/enrollment/segment/mask.h"

namespace ventral {
namespace {

constexpr int kPlateRounds = 3;
constexpr int kSweepMargin = 8;    // Pixels by which the object may reach past its sweep.
constexpr int kSurroundings = 28;  // Pixels around the sweep whose colors count as the scene's.
constexpr int kRepeatLevels = 8;   // Two colors this close are the same.

constexpr int kCoreColorWeight = 15;  // Of 255: like a color seen in four pictures.

constexpr float kColorWeight = 0.5;   // Against the plate, which knows each pixel.
constexpr float kRimEvidence = -0.2;  // Where the plate says nothing: at the rim of the sweep,
constexpr float kDeepEvidence = 2;    // this much more where it is deepest,
constexpr float kStillEvidence = -1;  // and outside it.
constexpr float kPlateSmoothness = 6;

}  // namespace

MoverFinder::MoverFinder(const Pictures& keys, const Sweep& sweep)
    : area_(PadBox(cv::boundingRect(sweep.hull), kSurroundings, sweep.hull.size())),
      changing_(sweep.changing(area_)),
      reach_(Grow(sweep.hull, kSweepMargin)(area_)),
      depth_(sweep.depth(area_)),
      centrality_(Centrality(sweep.hull.size())(area_)) {
  for (const cv::Mat& key : keys) keys_.push_back(key(area_));
  const cv::Mat hull = sweep.hull(area_);
  WeighByRepetition(sweep.core_colored);

  // Deep inside the sweep the object is nearly always present, near its rim seldom.
  ColorCounts object;
  ColorCounts scene;
  for (size_t i = 0; i < keys_.size(); ++i) {
    cv::Mat weight;
    cv::multiply(weights_[i].novel & changing_, depth_, weight, 1, CV_8U);
    object.Add(keys_[i], weight);
    scene.Add(keys_[i], ~hull | weights_[i].repeated);
  }
  odds_.emplace(object, scene);
  prior_ = kDeepEvidence * depth_ + kRimEvidence;
  prior_.setTo(kStillEvidence, ~hull);
  for (int round = 0; round < kPlateRounds; ++round) Relearn();
}

cv::Mat MoverFinder::Find(const cv::Mat& picture) const {
  cv::Mat mask = cv::Mat::zeros(picture.size(), CV_8UC1);
  FindInArea(picture(area_)).copyTo(mask(area_));
  return mask;
}

void MoverFinder::WeighByRepetition(const Masks& core_colored) {
  std::vector<cv::Mat> repeats(keys_.size());
  for (cv::Mat& count : repeats) count = cv::Mat::zeros(area_.size(), CV_8UC1);
  for (size_t i = 0; i < keys_.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const cv::Mat same = (ColorDifference(keys_[i], keys_[j]) < kRepeatLevels) & 1;
      repeats[i] += same;
      repeats[j] += same;
    }
  }
  cv::Mat1b novel(1, 256);
  cv::Mat1b repeated(1, 256);
  for (int count = 0; count < 256; ++count) {
    const double share = count / static_cast<double>(keys_.size());
    novel(count) = cv::saturate_cast<uint8_t>(255.0 / ((1 + count) * (1 + count)));
    repeated(count) = cv::saturate_cast<uint8_t>(255 * share);
  }
  // A plain object repeats itself too, but deep inside the sweep.
  cv::Mat rim;
  cv::pow(1 - depth_, 2, rim);
  weights_.resize(keys_.size());
  for (size_t i = 0; i < keys_.size(); ++i) {
    cv::LUT(repeats[i], novel, weights_[i].novel);
    cv::LUT(repeats[i], repeated, weights_[i].repeated);
    cv::multiply(weights_[i].repeated, rim, weights_[i].repeated, 1, CV_8U);
    weights_[i].repeated.setTo(0, core_colored[i](area_));
    weights_[i].novel |= core_colored[i](area_) & kCoreColorWeight;
  }
}

void MoverFinder::Relearn() {
  ColorCounts object;
  ColorCounts scene;
  Masks covered;
  for (size_t i = 0; i < keys_.size(); ++i) {
    const cv::Mat mask = FindInArea(keys_[i]);
    covered.push_back(Grow(mask, 1));
    object.Add(keys_[i], mask & weights_[i].novel);
    scene.Add(keys_[i], ~covered.back() | weights_[i].repeated);
  }
  odds_.emplace(object, scene);
  plate_.emplace(keys_, covered);

  // Where a mask missed part of the object, the plate shows that part. So a match with the plate
  // says less where the plate has the object's colors, and nothing where it never changes.
  const cv::Mat object_like = odds_->Evidence(plate_->colors()) / kMaxColorEvidence;
  plate_weight_ = 1 - cv::max(object_like, 0);
  plate_weight_.setTo(0, (depth_ > 0) & ~changing_);
  plate_weight_.setTo(0, ~plate_->known());
  prior_ = cv::Mat(kDeepEvidence * depth_ + kRimEvidence).mul(1 - plate_weight_);
}

cv::Mat MoverFinder::FindInArea(const cv::Mat& part) const {
  cv::Mat evidence = kColorWeight * odds_->Evidence(part) + prior_;
  if (plate_) {
    const cv::Mat change = plate_->Evidence(part);
    evidence += cv::max(change, cv::Mat(change.mul(plate_weight_)));
  }
  evidence.setTo(-kCertain, ~reach_);
  const cv::Mat mask = CutAlongEdges(part, evidence, kPlateSmoothness);
  constexpr int kGap = 2;  // Pixels, each way, where a part of the object looks like the scene.
  return mask & HeaviestPart(Grow(mask, kGap), centrality_);
}

}  // namespace ventral
