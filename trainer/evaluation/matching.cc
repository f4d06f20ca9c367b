#include "trainer/evaluation/matching.h"

#include <algorithm>

#include "core/base/geometry/overlap.h"

namespace ventral {
namespace {

double AreaOf(const cv::Rect& box) { return 1.0 * box.width * box.height; }

bool LiesInCrowd(const Detection& detection, const std::vector<TrueObject>& truth) {
  return std::ranges::any_of(truth, [&](const TrueObject& object) {
    const double shared = AreaOf(object.box & detection.box);
    return object.crowd && object.label == detection.label && shared > 0 &&
           shared >= kHitOverlap * AreaOf(detection.box);
  });
}

}  // namespace

std::vector<Verdict> MatchToTruth(const std::vector<Detection>& detections,
                                  const std::vector<TrueObject>& truth) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(detections.size());
  for (const Detection& detection : detections) verdicts.push_back({&detection, nullptr});
  std::ranges::stable_sort(verdicts, std::greater(),
                           [](const Verdict& verdict) { return verdict.detection->score; });
  for (Verdict& verdict : verdicts) {
    double best = kHitOverlap;
    for (const TrueObject& object : truth) {
      if (object.crowd || object.label != verdict.detection->label) continue;
      const double overlap = Overlap(object.box, verdict.detection->box);
      if (overlap < best || std::ranges::count(verdicts, &object, &Verdict::hit) > 0) continue;
      best = overlap;
      verdict.hit = &object;
    }
  }
  std::erase_if(verdicts, [&](const Verdict& verdict) {
    return verdict.hit == nullptr && LiesInCrowd(*verdict.detection, truth);
  });
  return verdicts;
}

}  // namespace ventral
