#include "core/enrollment/segment/clutter.h"

#include <opencv2/imgproc.hpp>

#include "core/enrollment/segment/color_model.h"
#include "core/enrollment/segment/graph_cut.h"
#include "core/enrollment/segment/motion/fixed_camera.h"

namespace ventral {
namespace {

constexpr int kGuessSide = 128;  // Pixels; a guess has no use for a finer outline.
constexpr int kGuessRounds = 2;
constexpr float kGuessSmoothness = 5;
constexpr int kGuessMargin = 2;             // Pixels at kGuessSide added all around.
constexpr double kMinGuessCoverage = 0.05;  // Of the picture.

constexpr size_t kMinSharedScene = 6;    // Stills that it takes to learn a plate.
constexpr double kSameSceneMatch = 0.8;  // Correlation of two stills' outer parts.

// The middle `share` of each side.
cv::Mat MiddleMask(cv::Size size, double share) {
  const cv::Size middle(cvCeil(size.width * share), cvCeil(size.height * share));
  return RoundedMask(size, {cv::Point((size - middle) / 2), middle});
}

cv::Mat CutMiddle(const cv::Mat& picture, const ColorOdds& odds) {
  const cv::Mat centrality = Centrality(picture.size());
  const cv::Mat evidence = 0.7 * odds.Evidence(picture) + 3 * centrality - 1.3;
  return HeaviestPart(CutAlongEdges(picture, evidence, kGuessSmoothness), centrality);
}

Masks GuessFromColors(const Pictures& pictures) {
  Pictures small;
  Masks masks;
  for (const cv::Mat& picture : pictures) {
    small.push_back(FitWithin(picture, kGuessSide));
    masks.push_back(MiddleMask(small.back().size(), 0.45));
  }
  for (int round = 0; round < kGuessRounds; ++round) {
    ColorCounts object;
    ColorCounts scene;
    for (size_t i = 0; i < small.size(); ++i) {
      object.Add(small[i], masks[i]);
      scene.Add(small[i], round == 0 ? ~MiddleMask(small[i].size(), 0.8) : ~masks[i]);
    }
    const ColorOdds odds(object, scene);
    for (size_t i = 0; i < small.size(); ++i) masks[i] = FillHull(CutMiddle(small[i], odds));
  }
  for (cv::Mat& mask : masks) {
    mask = Coverage(mask) < kMinGuessCoverage ? MiddleMask(mask.size(), 0.8)
                                              : Grow(mask, kGuessMargin);
  }
  return masks;
}

// The outer parts of a picture, such that the dot product of two is their correlation.
cv::Mat SceneSignature(const cv::Mat& picture) {
  const cv::Size size(24, 24);
  cv::Mat signature;
  cv::resize(Gray(picture), signature, size, 0, 0, cv::INTER_AREA);
  signature.convertTo(signature, CV_32F);
  const cv::Mat outer = BorderBand(size, size.width / 5);
  signature -= cv::mean(signature, outer);
  signature.setTo(0, ~outer);
  cv::normalize(signature, signature);
  return signature;
}

std::vector<std::vector<size_t>> GroupByScene(const Pictures& pictures) {
  std::vector<cv::Mat> signatures;
  std::vector<std::vector<size_t>> groups;
  for (size_t i = 0; i < pictures.size(); ++i) {
    signatures.push_back(SceneSignature(pictures[i]));
    const auto same = std::ranges::find_if(groups, [&](const std::vector<size_t>& group) {
      return pictures[group.front()].size() == pictures[i].size() &&
             signatures[group.front()].dot(signatures[i]) >= kSameSceneMatch;
    });
    (same == groups.end() ? groups.emplace_back() : *same).push_back(i);
  }
  return groups;
}

// Whether a mask lies where the others do, and is not a scrap of the scene or of the object.
bool IsUsual(const Masks& masks, size_t at) {
  constexpr double kMinUsualOverlap = 0.25;     // Of the area that most masks cover.
  constexpr double kMinRoamingCoverage = 0.01;  // Of the picture, when there is no such area.
  cv::Mat votes = cv::Mat::zeros(masks[at].size(), CV_32FC1);
  for (const cv::Mat& mask : masks) cv::accumulate(mask, votes);
  const cv::Mat common = votes > 255 * 0.75 * static_cast<double>(masks.size());
  if (cv::countNonZero(common) == 0) return Coverage(masks[at]) >= kMinRoamingCoverage;
  return Coverage(masks[at], common) >= kMinUsualOverlap;
}

}  // namespace

Masks SegmentInClutter(const Pictures& pictures) {
  Masks masks = GuessFromColors(pictures);
  // Stills taken from one spot are as good as a video.
  for (const std::vector<size_t>& group : GroupByScene(pictures)) {
    if (group.size() < kMinSharedScene) continue;
    Pictures scene;
    for (const size_t i : group) scene.push_back(pictures[i]);
    const std::optional<Masks> found = SegmentFromFixedCamera(scene);
    for (size_t i = 0; found && i < group.size(); ++i) {
      if (IsUsual(*found, i)) masks[group[i]] = (*found)[i];
    }
  }
  return masks;
}

}  // namespace ventral
