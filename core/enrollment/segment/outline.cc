#include "core/enrollment/segment/outline.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/numeric/parallel_for.h"
#include "core/enrollment/segment/color_odds.h"
#include "core/enrollment/segment/discriminant.h"
#include "core/enrollment/segment/graph_cut.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

using enum CloseUp::Rough;

constexpr int kCloseUpBatches = 5;
constexpr int kOutlineRounds = 3;
constexpr float kOutlineRidge = 2;
constexpr float kDivide = 0.4F;  // The score that parts the object from the background.
constexpr float kSurety = 4;     // A score this many times as far from it is a whole vote.

constexpr float kOwnBlobShare = 0.05F;  // A blob may hold a neighbor too. See Discriminant.

constexpr int kCutSide = 192;  // Pixels, of a square of the same area.
constexpr int kCutRounds = 2;
constexpr float kCutSmoothness = 6;
// These are in log odds.
constexpr float kPatchEvidence = 4.5;  // For a score of 1 more.
constexpr float kColorShare = 0.7F;
// A patch that is half object scores as all object, so near the rim the colors must decide.
constexpr float kRimEvidence = 0.5F;
constexpr float kEvidenceByDepth = 1.2F;   // For each patch further in.
constexpr float kVacatedEvidence = -1.5F;  // For what looks like the empty scene.
// Before a plain backdrop, the patches can outweigh a likeness to it, but no clear difference.
constexpr float kMostPatchEvidence = 1.5F;
constexpr float kBackdropShare = 1.4F;

constexpr double kLeastPart = 0.2;  // Of the largest one.

// A person who reaches in from outside, and is not printed on the object.
cv::Mat1f HolderMap(const CloseUp& close_up, const Patches& patches) {
  constexpr double kMostlyPerson = 0.6;  // Of the rough mask. Then it is a doll, or a portrait.
  constexpr double kRectangular = 0.9;   // Of its box. A thing and an arm leave more of it empty.
  const cv::Size grid = patches.grid();
  const cv::Mat& rough = close_up.rough;
  const bool printed =
      close_up.kind == kNoBackdrop && Coverage(rough(cv::boundingRect(rough))) > kRectangular;
  if (!close_up.may_be_held || printed ||
      cv::mean(patches.person, ResizeMask(rough, grid))[0] > kMostlyPerson)
    return {grid, 0.0F};
  return AsWeights(PartsThatMeet(patches.person > 0.5, BorderBand(grid, 1)), grid);
}

Maps ScoreCloseUps(std::span<const CloseUp> close_ups, const std::vector<Patches>& patches,
                   const Maps& holders) {
  constexpr float kAnywhere = 0.02F;
  Maps outside;
  Maps empty_scene;
  Maps object;
  Maps background;
  for (size_t i = 0; i < patches.size(); ++i) {
    const cv::Mat& rough = close_ups[i].rough;
    const cv::Rect box = cv::boundingRect(rough);
    const cv::Size grid = patches[i].grid();
    const bool plain = close_ups[i].kind == kNoBackdrop;
    const cv::Mat1f beyond =
        1 - AsWeights(plain ? FillHull(rough) : BoxMask(rough.size(), box), grid);
    outside.push_back(cv::max(cv::Mat(beyond.mul(beyond)), cv::Mat(holders[i])));
    cv::Mat1f seed = AsWeights(rough, rough.size());
    if (close_ups[i].kind == kBox) Centrality(box.size(), 2).copyTo(seed(box));
    if (plain && !close_ups[i].prior.empty())
      seed = seed.mul(cv::min(cv::max(Resize(close_ups[i].prior, seed.size()), kAnywhere), 1));
    const cv::Mat& vacated = close_ups[i].vacated;
    empty_scene.push_back(vacated.empty() ? cv::Mat1f(grid, 0.0F)
                                          : cv::Mat1f(AsWeights(vacated, grid)));
    object.push_back(Resize(seed, grid).mul(1 - holders[i]).mul(1 - empty_scene[i]));
    background.push_back(outside[i] + empty_scene[i] + kAnywhere);
  }
  const Discriminant discriminant(patches);
  for (int round = 1;; ++round) {
    Maps scores = discriminant.Score(object, background, kOutlineRidge,
                                     close_ups[0].kind == kBlob ? kOwnBlobShare : 1);
    if (round == kOutlineRounds) return scores;
    for (size_t i = 0; i < scores.size(); ++i) {
      const cv::Mat vote = cv::max(cv::min((scores[i] - kDivide) * kSurety, 1), -1);
      object[i] = cv::max(vote, 0).mul(1 - outside[i]).mul(1 - empty_scene[i]);
      background[i] = cv::max(cv::Mat(-vote), cv::Mat(outside[i])) + empty_scene[i];
    }
  }
}

cv::Mat CutOutline(const CloseUp& close_up, const cv::Mat1f& scores, const cv::Mat1f& holder) {
  const double scale = kCutSide / std::sqrt(close_up.bgr.total());
  const cv::Size size(cvCeil(close_up.bgr.cols * scale), cvCeil(close_up.bgr.rows * scale));
  const cv::Mat bgr = Resize(close_up.bgr, size);
  const cv::Mat rough = ResizeMask(close_up.rough, size);
  const auto depth_in = [&](const cv::Mat& mask) {  // In patches.
    cv::Mat depth;
    cv::distanceTransform(mask, depth, cv::DIST_L2, 3);
    return cv::Mat(cv::min(depth, kCutSide) * scores.rows / size.height);
  };

  cv::Mat evidence;
  cv::resize((scores.mul(1 - holder) - kDivide) * kPatchEvidence, evidence, size, 0, 0,
             cv::INTER_CUBIC);
  if (close_up.kind == kBox) evidence.setTo(-kCertain, ~rough);
  const cv::Mat likely = evidence > 0;
  evidence = cv::min(evidence, cv::Mat(kRimEvidence + kEvidenceByDepth * depth_in(likely)));
  if (close_up.kind == kNoBackdrop && !close_up.prior.empty()) {
    // What differs from the backdrop is the object, unless it is the holder.
    const cv::Mat backdrop = Resize(close_up.prior, size);
    const cv::Mat held = Resize(holder, size) > 0;
    evidence = cv::min(cv::max(evidence, -kMostPatchEvidence), kMostPatchEvidence);
    cv::add(evidence, kBackdropShare * backdrop, evidence, ~held);
    return FillHoles(LargeParts(CutAlongEdges(bgr, evidence, kCutSmoothness), kLeastPart));
  }

  if (!close_up.vacated.empty()) evidence += kVacatedEvidence * AsWeights(close_up.vacated, size);
  cv::Mat mask = evidence > 0;
  for (int round = 0; round < kCutRounds; ++round) {
    // Colors count fully from one patch inside the outline, and half of one outside.
    cv::Mat inner;
    cv::Mat outer;
    const cv::Mat depth = depth_in(mask);
    cv::Mat(depth.mul(depth)).convertTo(inner, CV_8U, 255);
    depth_in(~mask).convertTo(outer, CV_8U, 2 * 255);
    const cv::Mat colors = ColorOdds(bgr, inner & (evidence > 0), outer);
    mask = CutAlongEdges(bgr, evidence + kColorShare * colors, kCutSmoothness);
  }
  mask = LargeParts(mask, kLeastPart);
  if (close_up.kind != kBlob) return FillHoles(mask);
  // Of two things side by side, one is meant. A thumb across it parts nothing.
  const cv::Mat joined = Grow(mask, 1) | (Resize(holder, size) > 0);
  return FillHoles(mask &
                   HeaviestPart(joined, Resize(close_up.prior, size).mul(AsWeights(mask, size))));
}

}  // namespace

Masks Outline(std::span<const CloseUp> close_ups, const PatchReader& reader) {
  std::vector<Patches> patches(close_ups.size());
  Maps holders(close_ups.size());
  ParallelFor(close_ups.size(), [&](size_t i) {
    patches[i] = reader.Read(close_ups[i].bgr, kCloseUpBatches);
    holders[i] = HolderMap(close_ups[i], patches[i]);
  });
  const Maps scores = ScoreCloseUps(close_ups, patches, holders);
  Masks masks(close_ups.size());
  ParallelFor(masks.size(),
              [&](size_t i) { masks[i] = CutOutline(close_ups[i], scores[i], holders[i]); });
  return masks;
}

}  // namespace ventral
