#include "core/recognition/verification.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/recognition/alignment.h"
#include "core/recognition/fixation.h"

namespace ventral {
namespace {

constexpr int kShortlist = 3;            // Views that are aligned at each place.
constexpr int kCoarseMargin = 2;         // Cells; votes place a center within one.
constexpr int kFineMargin = 1;           //
constexpr float kLeastCoarseFit = 0.1F;  // Above the view's chance; lower ones are never accepted.
constexpr float kSameBox = 0.6F;         // Overlap.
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

Candidate LookCoarsely(const Index& index, const Retina& retina, const Place& place) {
  const Fixation fixation(index.model(), retina, place.pose, place.views[0]->features.coarse,
                          kCoarseCells, kCoarseMargin);
  std::vector<Trial> trials;
  for (const KnownView* view : place.views) {
    trials.push_back({view, Slide(Comparison(view->features.coarse, fixation))});
  }
  std::ranges::stable_sort(trials, std::greater(), FitOf);
  trials.resize(std::min<size_t>(trials.size(), kShortlist));

  for (Trial& trial : trials) {
    trial.alignment =
        Align(Comparison(trial.view->features.coarse, fixation), trial.alignment.shift);
  }
  std::ranges::stable_sort(trials, std::greater(), FitOf);
  Candidate candidate{
      place.object, {}, fixation.PoseOf(trials[0].alignment.shift), FitOf(trials[0])};
  for (const Trial& trial : trials) candidate.views.push_back(trial.view);
  return candidate;
}

Match LookClosely(const Index& index, const Retina& retina, Candidate candidate) {
  for (int look = 1;; ++look) {
    const Fixation fixation(index.model(), retina, candidate.pose,
                            candidate.views[0]->features.fine, kFineCells, kFineMargin);
    std::vector<Trial> trials;
    for (const KnownView* view : candidate.views) {
      trials.push_back({view, Align(Comparison(view->features.fine, fixation), {})});
    }
    const auto [view, alignment] = std::ranges::max(trials, {}, FitOf);
    const Pose pose = fixation.PoseOf(alignment.shift);
    if (look == kMostFineLooks || alignment.fit < 0 || Movement(candidate.pose, pose) < kSettled) {
      return {candidate.object, view, pose, BoxOf(*view, pose, retina.size()),
              WeighEvidence(view->features, fixation, alignment.shift, candidate.fit,
                            index.objects().size())};
    }
    candidate.pose = pose;
    candidate.views = {view};
  }
}

}  // namespace

float Overlap(const cv::Rect2f& a, const cv::Rect2f& b) {
  const float shared = (a & b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

std::vector<Match> Verify(const Index& index, const Retina& retina, std::span<const Place> places,
                          int count) {
  std::vector<Candidate> candidates;
  for (const Place& place : places) candidates.push_back(LookCoarsely(index, retina, place));
  const auto merit = [](const Candidate& c) { return c.fit - c.views[0]->features.chance; };
  std::ranges::stable_sort(candidates, std::greater(), merit);
  std::vector<Match> matches;
  for (const Candidate& candidate : candidates) {
    if (std::ssize(matches) == count || merit(candidate) < kLeastCoarseFit) break;
    const cv::Rect2f box = BoxOf(*candidate.views[0], candidate.pose, retina.size());
    const bool repeats = std::ranges::any_of(matches, [&](const Match& match) {
      return match.object == candidate.object && Overlap(match.box, box) > kSameBox;
    });
    if (!repeats) matches.push_back(LookClosely(index, retina, candidate));
  }
  std::erase_if(matches, [](const Match& match) { return match.box.empty(); });
  return matches;
}

}  // namespace ventral
