#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/base/numeric/quantile.h"
#include "core/enrollment/cutting.h"
#include "core/enrollment/footage.h"
#include "core/enrollment/harvest.h"
#include "core/enrollment/segment/motion.h"
#include "core/enrollment/select/outliers.h"
#include "core/enrollment/select/turn.h"

namespace ventral {
namespace {

constexpr double kReadingShare = 0.2;  // Of the time that a video takes; for progress only.
constexpr double kFindingShare = 0.4;
constexpr int kLeastShots = 48;  // A turn needs about as many to be measured.

constexpr int kMinFrameSide = 32;  // Pixels of a picture; tracking needs as many.
constexpr int kEdgeLevels = 16;    // The local contrast that counts as an edge.
constexpr int kBlurRadius = 6;     // An edge is in focus when, of its rise over this many pixels,
constexpr double kAbruptShare = 0.42;     // this share comes within one.
constexpr double kMinEdgeShare = 0.002;   // Of a picture: the outline of a small, plain object.
constexpr double kMinFoundShare = 0.3;    // Of the frames. Less is someone walking past.
constexpr double kWellFoundShare = 0.6;   // Below this the user hears about it.
constexpr double kTurnFoundShare = 0.75;  // With more gaps, the turn is not to be trusted.
constexpr float kMinVideoDistinctness = 0.05F;

[[noreturn]] void RefuseVideo(const EnrollmentInput& video, const std::string& cause) {
  throw Error(Error::Code::kInvalidArgument, video.path.string() + ": no object found: " + cause);
}

bool ShowsDetail(const cv::Mat& picture) {
  cv::Mat denoised;
  cv::blur(picture, denoised, {3, 3});
  const cv::Mat contrast = LocalContrast(denoised);
  const cv::Mat abrupt = contrast >= kAbruptShare * LocalContrast(denoised, kBlurRadius);
  return Coverage(abrupt & (contrast >= kEdgeLevels)) >= kMinEdgeShare;
}

void CheckVisible(const EnrollmentInput& video, const Pictures& pictures) {
  if (std::min(pictures.front().cols, pictures.front().rows) < kMinFrameSide) {
    RefuseVideo(video, "the frames are too small or too narrow.");
  }
  constexpr size_t kChecked = 8;
  for (const size_t i : SpreadIndices(pictures.size(), kChecked)) {
    if (ShowsDetail(pictures[i])) return;
  }
  RefuseVideo(video,
              "the video is dark, blank or blurred. Film in good light, with the object in focus.");
}

[[noreturn]] void RefuseAsEmpty(const EnrollmentInput& video) {
  RefuseVideo(video,
              "nothing in the video stands out and turns. Walk around the object, or turn the "
              "object in the middle of the frame, or give a box or a point on it.");
}

// In a pan too fast to be followed, one thing after another drifts through the frame.
bool Drifts(const Masks& masks) {
  constexpr double kMostDrift = 0.025;  // Of the frame, from one shot to the next.
  std::vector<double> across;
  std::vector<double> down;
  for (size_t i = 1; i < masks.size(); ++i) {
    const cv::Moments before = cv::moments(masks[i - 1]);
    const cv::Moments after = cv::moments(masks[i]);
    if (before.m00 == 0 || after.m00 == 0) continue;
    across.push_back((after.m10 / after.m00 - before.m10 / before.m00) / masks[i].cols);
    down.push_back((after.m01 / after.m00 - before.m01 / before.m00) / masks[i].rows);
  }
  // An object that crosses the frame once is none of those.
  return !across.empty() &&
         std::hypot(Median(across), Median(down)) > std::max(kMostDrift, 1.0 / across.size());
}

Location LocateInVideo(const EnrollmentInput& video, const std::vector<Shot>& shots, bool marked,
                       const EnrollmentOptions& options) {
  const Pictures pictures = PicturesOf(shots);
  CheckVisible(video, pictures);
  const Motion motion = marked ? Motion() : FindMotion(pictures);
  if (!motion.any) RefuseAsEmpty(video);
  Location location = LocateInShots(shots, true, motion, options);
  if (!marked && motion.sweep.empty() &&
      (location.distinctness < kMinVideoDistinctness || Drifts(location.masks)))
    RefuseAsEmpty(video);
  return location;
}

void PlaceInTurn(Harvest& harvest, double step) {
  const std::optional<double> period = FindTurnPeriod(harvest.candidates, step);
  if (!period) return;
  const int first = harvest.candidates.front().view.frame;
  for (Candidate& candidate : harvest.candidates)
    candidate.view.turn_degrees = 360 * std::fmod((candidate.view.frame - first) / *period, 1);
  harvest.turn_seen_degrees = 360 * (harvest.candidates.back().view.frame - first + step) / *period;
}

}  // namespace

Harvest HarvestVideo(const std::vector<EnrollmentInput>& inputs, const EnrollmentOptions& options,
                     const HarvestProgress& progress) {
  const EnrollmentInput& video = inputs[0];
  const Footage footage = SampleVideo(inputs, std::max(kLeastShots, options.max_views * 4 / 3),
                                      [&](double share) { progress(kReadingShare * share); });
  const bool marked =
      std::ranges::any_of(footage.shots, [](const Shot& shot) { return !shot.marks.empty(); });
  const Location rough = LocateInVideo(video, footage.shots, marked, options);
  progress(kReadingShare + kFindingShare);

  Harvest harvest;
  harvest.frames_read = footage.frames_read;
  for (std::optional<Candidate>& candidate :
       CutOutShots(footage.shots, rough, CloseUp::Rough::kBlob, options)) {
    if (!candidate) continue;
    candidate->view.from_video = true;
    harvest.candidates.push_back(*std::move(candidate));
  }
  EraseOutliers(harvest.candidates);
  const double found = 1.0 * harvest.candidates.size() / footage.shots.size();
  if (found < (marked ? 0 : kMinFoundShare) || harvest.candidates.empty()) RefuseAsEmpty(video);
  if (found < kWellFoundShare) {
    harvest.advice.push_back("The object was found in only " +
                             std::to_string(cvRound(100 * found)) + "% of " + video.path.string() +
                             ". Keep all of it in the frame, and move it slowly.");
  }
  if (found >= kTurnFoundShare) PlaceInTurn(harvest, footage.step);
  return harvest;
}

}  // namespace ventral
