#include "core/recognition/verify/examiner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/numeric/prefetch.h"
#include "core/recognition/verify/alignment.h"
#include "core/recognition/verify/refutation.h"
#include "core/recognition/verify/verifier.h"
#include "core/recognition/views/colors.h"

namespace ventral {
namespace {

constexpr float kUnrelatedLikeness = 0.4F;  // About that of two things, and so of a lone view.
constexpr size_t kShortlist = 3;            // Views that are aligned in a close look,
constexpr size_t kCoarseShortlist = 2;      // and in a coarse one.

struct Trial {
  const KnownView* view;
  Comparison comparison;
  Alignment alignment;
};

// Aligns the views that fit best after a slide, and returns them best first.
std::vector<Trial> AlignBest(std::span<const KnownView* const> views, const RectifiedPatch& patch) {
  const auto fit = [](const Trial& trial) { return trial.alignment.fit; };
  const size_t most = patch.scrutiny() < Scrutiny::kIt ? kCoarseShortlist : kShortlist;
  for (const KnownView* view : views) {
    Prefetch<StoredCell>(PatternFor(patch.scrutiny(), view->features));
    if (patch.scrutiny() == Scrutiny::kIt) Prefetch<Cell>(view->features.it_tails);
  }
  std::vector<Trial> trials;
  for (const KnownView* view : views) {
    Comparison comparison(view->features, patch);
    // The fine look starts within a cell of the truth.
    const Alignment start = patch.scrutiny() == Scrutiny::kFine ? Alignment() : Slide(comparison);
    trials.insert(std::ranges::upper_bound(trials, start.fit, std::greater(), fit),
                  {view, std::move(comparison), start});
    if (trials.size() > most) trials.pop_back();
  }
  for (Trial& trial : trials) trial.alignment = Align(trial.comparison, trial.alignment.shift);
  std::ranges::stable_sort(trials, std::greater(), fit);
  return trials;
}

// The views of an object that IT compares in full. Of many, a few cells tell which those are.
std::vector<const KnownView*> LikelyViews(const KnownObject& object, const RectifiedPatch& patch) {
  constexpr size_t kLikely = 8;
  constexpr size_t kCellStep = 7;
  std::vector<const KnownView*> views;
  for (const KnownView& view : object.views) views.push_back(&view);
  if (views.size() <= 2 * kLikely) return views;
  std::vector<std::pair<const StoredCell*, const Cell*>> scattered;
  std::vector<size_t> firsts{0};
  for (const KnownView& view : object.views) {
    const Pattern& all = view.features.it;
    for (size_t i = all.size() % kCellStep / 2; i < all.size(); i += kCellStep) {
      scattered.emplace_back(&all[i], &view.features.it_tails[i]);
      Prefetch(all.subspan(i, 1));
      Prefetch(view.features.it_tails.subspan(i, 1));
    }
    firsts.push_back(scattered.size());
  }
  std::vector<StoredCell> few(scattered.size());
  std::vector<Cell> tails(scattered.size());
  for (size_t i = 0; i < scattered.size(); ++i) {
    few[i] = *scattered[i].first;
    tails[i] = *scattered[i].second;
  }
  const Comparison comparison(few, tails, patch);
  std::vector<float> fits(views.size());
  for (size_t i = 0; i < fits.size(); ++i)
    fits[i] = Slide(comparison, firsts[i], firsts[i + 1]).fit;
  std::ranges::stable_sort(views, std::greater(),
                           [&](const KnownView* view) { return fits[view - object.views.data()]; });
  views.resize(kLikely);
  return views;
}

std::vector<const KnownView*> ViewsOf(const std::vector<Trial>& trials) {
  std::vector<const KnownView*> views;
  views.reserve(trials.size());
  for (const Trial& trial : trials) views.push_back(trial.view);
  return views;
}

// How far a corner of the view moved, in view units.
float Movement(const Pose& from, const Pose& to) {
  const Pose change = from.Inverse() * to;
  return cv::norm(change.offset) + cv::norm(change.linear - cv::Matx22f::eye()) / 2;
}

}  // namespace

Examiner::Examiner(const RealtimeIndex& index, const ImagePyramid& picture, float slack)
    : index_(index),
      picture_(picture),
      verifiers_(index.model().weights().verifiers),
      colorless_(IsColorless(picture)),
      slack_(slack) {}

std::shared_ptr<const RectifiedPatch> Examiner::Redraw(const Match& match,
                                                       Scrutiny scrutiny) const {
  return std::make_shared<const RectifiedPatch>(index_.model(), picture_, match.pose,
                                                match.view().features, scrutiny);
}

void Examiner::Settle(Match& match, const Pose& pose) const {
  const ViewFeatures& view = match.view().features;
  const cv::Rect2f whole = view.silhouette.Box(pose);
  match.pose = pose;
  match.box = whole & cv::Rect2f({}, cv::Size2f(picture_.size()));
  Evidence& evidence = match.evidence;
  evidence.log_objects = LogObjects(index_.objects().size());
  evidence.log_views = LogViews(index_.objects()[match.object]->views.size());
  evidence.colorless = colorless_ ? 1 : 0;
  evidence.out_of_frame = 1 - match.box.area() / whole.area();
  evidence.distortion = pose.Distortion();
  evidence.tilt = std::abs(pose.TiltDegrees()) / 180;
  evidence.enlargement = std::max(0.0F, std::log(kFineCells * kCellPixels / pose.Scale()));
}

void Examiner::Judge(const VerifierWeights& verifier, std::vector<float> measurements,
                     Match& match) const {
  // Below the size that is rehearsed there are ever more places, and no more objects to fill them.
  const float crowding = std::max(1.0F, UsualMinSize(picture_.size()) / match.pose.Scale());
  match.log_odds = LogOdds(verifier, measurements) - std::log(crowding);
  match.judgments.push_back({match.box, std::move(measurements)});
}

void Examiner::JudgeFinally(Match& match) const {
  Judge(verifiers_.fine, Flatten(match.evidence), match);
  match.refuted = Refutation(match, *index_.objects()[match.object]);
  match.log_odds -= match.refuted + match.doubt;
}

Match Examiner::LookCoarsely(const Place& place) const {
  Match match;
  match.place = place;
  match.object = place.object;
  match.views = place.views;
  match.pose = place.pose;
  const auto patch = Redraw(match, colorless_ ? Scrutiny::kGray : Scrutiny::kCoarse);
  const std::vector<Trial> trials = AlignBest(place.views, *patch);
  const auto& [view, comparison, alignment] = trials[0];
  match.views = ViewsOf(trials);
  Settle(match, patch->PoseOf(alignment.shift));
  const PlaceEvidence evidence{
      .match = match.evidence,
      .log_votes = std::log(place.votes),
      .log_cells = std::log(static_cast<float>(view->features.fine.size())),
      .fit = alignment.fit,
      .chance = view->features.chance,
      .detail = MeasureDetail(*patch, comparison, alignment.shift),
      .commonness = MeasureCommonness(*patch, comparison.pattern(), alignment.shift,
                                      index_.model().vocabulary())};
  Judge(verifiers_.coarse, Flatten(evidence), match);
  return match;
}

void Examiner::CompareWithIt(Match& match) const {
  const std::vector<Trial> trials =
      AlignBest(LikelyViews(*index_.objects()[match.object], *match.it_patch), *match.it_patch);
  const auto& [view, comparison, alignment] = trials[0];
  match.views = ViewsOf(trials);
  Settle(match, match.it_patch->PoseOf(alignment.shift));
  match.evidence.it = MeasureCells(*match.it_patch, comparison, alignment);
  match.evidence.view_chance = view->features.it[0].chance / kSameCell;
  match.evidence.likeness = kUnrelatedLikeness;
  for (const KnownView* other : std::span(match.views).subspan(1)) {
    match.evidence.likeness =
        std::max(match.evidence.likeness, Likeness(view->features, other->features));
  }
}

void Examiner::LookWithIt(Match& match) const {
  match.it_patch = Redraw(match, Scrutiny::kIt);
  CompareWithIt(match);
  Judge(verifiers_.it, Flatten(match.evidence), match);
}

bool Examiner::IsWorthAFineLook(const Match& match) const {
  constexpr float kLeastForFine = -2.8F;  // Log odds.
  return match.log_odds > kLeastForFine - slack_;
}

void Examiner::CompareFinely(Match& match) const {
  const std::vector<Trial> trials = AlignBest(match.views, *match.fine_patch);
  const auto& [view, comparison, alignment] = trials[0];
  match.views = ViewsOf(trials);
  Settle(match, match.fine_patch->PoseOf(alignment.shift));
  match.evidence.fine = MeasureCells(*match.fine_patch, comparison, alignment);
  match.evidence.detail = MeasureDetail(*match.fine_patch, comparison, alignment.shift);
  if (!colorless_)
    match.evidence.color = MeasureColors(*match.fine_patch, view->features.fine, alignment.shift);
}

void Examiner::LookFinely(Match& match, int most_redraws) const {
  constexpr float kSettled = 0.08F;  // View units; a pose that moved more is redrawn.
  for (int redraw = 0; redraw < most_redraws; ++redraw) {
    const Pose before = match.pose;
    match.fine_patch = Redraw(match, Scrutiny::kFine);
    CompareFinely(match);
    if (match.evidence.fine.fit < 0 || Movement(before, match.pose) < kSettled) break;
  }
  match.evidence.patch_chance =
      MeasureChance(*match.it_patch, match.view().features.it, index_.model().it_negatives());
  JudgeFinally(match);
}

void Examiner::LookAgain(Match& match) const {
  Match again = match;
  again.evidence = {};
  again.pose = match.pose.Undistorted();
  LookWithIt(again);
  LookFinely(again, 1);
  again.judgments = match.judgments;
  const float doubt = std::abs(again.log_odds - match.log_odds) / 2;
  const float refuted = (again.refuted + match.refuted) / 2;
  if (again.log_odds > match.log_odds) match = std::move(again);
  match.refuted = refuted;
  match.doubt = doubt;
  match.log_odds -= doubt;
}

Match Examiner::WeighInstead(const Match& match, int object, const KnownView& view,
                             float turn_degrees) const {
  Match rival = match;
  rival.object = object;
  rival.views = {&view};
  rival.judgments.resize(1);
  rival.pose = match.pose * Pose::Similar(1, turn_degrees);
  const Match turned = rival;
  if (turn_degrees != 0) {
    rival.it_patch = Redraw(turned, Scrutiny::kIt);
    rival.fine_patch = nullptr;
  }
  CompareWithIt(rival);
  Judge(verifiers_.it, Flatten(rival.evidence), rival);
  if (!rival.fine_patch) {
    if (!IsWorthAFineLook(rival)) return rival;
    rival.fine_patch = Redraw(turned, Scrutiny::kFine);
  }
  CompareFinely(rival);
  JudgeFinally(rival);
  return rival;
}

}  // namespace ventral
