#include "core/recognition/verify/verification.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/base/numeric/parallel_for.h"
#include "core/recognition/verify/alignment.h"
#include "core/recognition/verify/rectified_patch.h"
#include "core/recognition/verify/verifier.h"

namespace ventral {
namespace {

constexpr int kShortlist = 3;      // Views that are aligned at each place.
constexpr int kCoarseMargin = 2;   // Cells; votes place a center within one.
constexpr int kFineMargin = 1;     //
constexpr float kSameBox = 0.6F;   // Overlap.
constexpr float kSettled = 0.06F;  // View units; a pose that moved more is looked at once more.
constexpr int kMostFineLooks = 2;

struct Trial {
  const KnownView* view;
  Alignment alignment;
};

struct Candidate {
  int object;

  std::vector<const KnownView*> views;  // Best first.
  Pose pose;
  float fit;
};

float FitOf(const Trial& trial) { return trial.alignment.fit; }

cv::Rect2f BoxOf(const KnownView& view, const Pose& pose, cv::Size frame) {
  return view.features.silhouette.Box(pose) & cv::Rect2f({}, cv::Size2f(frame));
}

// How far a corner of the view moved, in view units.
float Movement(const Pose& from, const Pose& to) {
  const Pose change = from.Inverse() * to;
  return cv::norm(change.offset) + cv::norm(change.linear - cv::Matx22f::eye()) / 2;
}

Candidate LookCoarsely(const RealtimeIndex& index, const ImagePyramid& picture,
                       const Place& place) {
  const RectifiedPatch patch(index.model(), picture, place.pose, place.views[0]->features.coarse,
                             kCoarseCells, kCoarseMargin);
  std::vector<Trial> trials;
  for (const KnownView* view : place.views) {
    trials.push_back({view, Slide(Comparison(view->features.coarse, patch))});
  }
  std::ranges::stable_sort(trials, std::greater(), FitOf);
  trials.resize(std::min<size_t>(trials.size(), kShortlist));

  for (Trial& trial : trials) {
    trial.alignment = Align(Comparison(trial.view->features.coarse, patch), trial.alignment.shift);
  }
  std::ranges::stable_sort(trials, std::greater(), FitOf);
  Candidate candidate{place.object, {}, patch.PoseOf(trials[0].alignment.shift), FitOf(trials[0])};
  for (const Trial& trial : trials) candidate.views.push_back(trial.view);
  return candidate;
}

Match LookClosely(const RealtimeIndex& index, const ImagePyramid& picture, Candidate candidate,
                  int most_looks) {
  for (int look = 1;; ++look) {
    const RectifiedPatch patch(index.model(), picture, candidate.pose,
                               candidate.views[0]->features.fine, kFineCells, kFineMargin);
    std::vector<Trial> trials;
    for (const KnownView* view : candidate.views) {
      trials.push_back({view, Align(Comparison(view->features.fine, patch), {})});
    }
    const auto [view, alignment] = std::ranges::max(trials, {}, FitOf);
    const Pose pose = patch.PoseOf(alignment.shift);
    if (look == most_looks || alignment.fit < 0 || Movement(candidate.pose, pose) < kSettled) {
      const Evidence evidence = WeighEvidence(view->features, patch, alignment.shift, candidate.fit,
                                              index.objects().size());
      return {candidate.object,
              view,
              pose,
              BoxOf(*view, pose, picture.size()),
              evidence,
              candidate.pose,
              candidate.fit,
              LogOdds(index.model().weights().match, Flatten(evidence))};
    }
    candidate.pose = pose;
    candidate.views = {view};
  }
}

}  // namespace

Match WeighInstead(const RealtimeIndex& index, const ImagePyramid& picture, const Match& match,
                   const RealtimeIndex::NumberedView& other, const Pose& turn) {
  return LookClosely(index, picture,
                     {other.object, {other.view}, match.looked_at * turn, match.coarse_fit}, 1);
}

std::vector<Match> Verify(const RealtimeIndex& index, const ImagePyramid& picture,
                          std::span<const Place> places, int count) {
  std::vector<Candidate> candidates(places.size());
  ParallelFor(places.size(),
              [&](size_t i) { candidates[i] = LookCoarsely(index, picture, places[i]); });
  const auto merit = [](const Candidate& c) { return c.fit - c.views[0]->features.chance; };
  const auto box = [&](const Candidate& c) { return BoxOf(*c.views[0], c.pose, picture.size()); };
  std::ranges::stable_sort(candidates, std::greater(), merit);
  std::vector<Candidate> chosen;
  for (const Candidate& candidate : candidates) {
    const CellThresholds& t = index.model().thresholds();
    if (merit(candidate) < (std::ssize(chosen) < count ? t.least_coarse_fit : t.clear_coarse_fit))
      break;
    const bool repeats = std::ranges::any_of(chosen, [&](const Candidate& other) {
      return other.object == candidate.object && Overlap(box(other), box(candidate)) > kSameBox;
    });
    if (!repeats) chosen.push_back(candidate);
  }
  std::vector<Match> matches(chosen.size());
  ParallelFor(chosen.size(), [&](size_t i) {
    matches[i] = LookClosely(index, picture, chosen[i], kMostFineLooks);
  });
  std::erase_if(
      matches, [](const Match& match) { return std::min(match.box.width, match.box.height) <= 1; });
  return matches;
}

}  // namespace ventral
