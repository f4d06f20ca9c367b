#include <algorithm>
#include <opencv2/core.hpp>

#include "core/base/error.h"
#include "core/base/numeric/parallel_for.h"
#include "core/enrollment/cutting.h"
#include "core/enrollment/harvest.h"
#include "core/enrollment/segment/motion.h"
#include "core/enrollment/segment/plain_backdrop.h"

namespace ventral {
namespace {

constexpr double kStillsReadShare = 0.2;  // Of the time that they take; for progress only.
constexpr double kStillsLocatedShare = 0.6;
constexpr double kMinStillCoverage = 0.002;  // Of the picture; less is a speck.
constexpr double kMinPlainStills = 0.8;  // Of all. Any snapshot may happen to have a plain border.
constexpr float kMinStillDistinctness = 0.1F;
constexpr size_t kMinStillsFromOneSpot = 3;

bool IsBlank(const Shot& shot) {
  constexpr int kNoiseLevels = 6;
  return shot.marks.empty() && Coverage(LocalContrast(shot.picture) > kNoiseLevels) == 0;
}

// Nothing unless the stills without a box are on plain backdrops, and so need no search.
std::optional<Location> DifferFromBackdrops(const std::vector<Shot>& shots) {
  Masks masks(shots.size());
  Maps log_odds(shots.size());
  size_t unboxed = 0;
  for (const Shot& shot : shots) {
    if (!shot.marks.points.empty() && !shot.marks.box) return std::nullopt;
    unboxed += shot.marks.box ? 0 : 1;
  }
  ParallelFor(shots.size(), [&](size_t i) {
    const auto found = shots[i].marks.box ? std::nullopt : CompareWithBackdrop(shots[i].picture);
    if (found) std::tie(log_odds[i], masks[i]) = std::tie(found->log_odds, found->mask);
  });
  if (std::ssize(masks) - std::ranges::count_if(masks, &cv::Mat::empty) < kMinPlainStills * unboxed)
    return std::nullopt;
  for (size_t i = 0; i < shots.size(); ++i) {
    // The object reaches most of the border of the others.
    if (masks[i].empty()) masks[i] = ~BorderBand(shots[i].picture.size(), 0);
    if (Coverage(masks[i]) < kMinStillCoverage) masks[i] = 0;
  }
  return Location{masks, log_odds};
}

Location LocateInStills(const std::vector<Shot>& shots, const EnrollmentOptions& options,
                        Harvest& harvest) {
  const bool marked =
      std::ranges::any_of(shots, [](const Shot& shot) { return !shot.marks.empty(); });
  const bool one_size =
      std::ranges::all_of(shots, [&](const Shot& shot) { return shot.size == shots[0].size; });
  const Motion motion = !marked && one_size && shots.size() >= kMinStillsFromOneSpot
                            ? FindMotion(PicturesOf(shots))
                            : Motion();
  Location location = LocateInShots(shots, false, motion, options);
  if (marked || !motion.sweep.empty()) return location;
  if (shots.size() == 1) {
    harvest.advice.emplace_back(
        "In a lone still with a busy background, the object was taken to be the thing in the "
        "middle. Check the cut-out; a box or more stills make it sure.");
  } else if (location.distinctness < kMinStillDistinctness) {
    throw Error(Error::Code::kInvalidArgument,
                shots[0].source.string() +
                    ": no object found: the stills have no one thing in common. Photograph the "
                    "object from nearer and from more sides, or give a box or a point on it.");
  }
  return location;
}

}  // namespace

Harvest HarvestStills(const std::vector<EnrollmentInput>& stills, const EnrollmentOptions& options,
                      const HarvestProgress& progress) {
  Harvest harvest;
  harvest.frames_read = static_cast<int>(stills.size());
  std::vector<Shot> shots;
  for (size_t i = 0; i < stills.size(); ++i) {
    progress(kStillsReadShare * i / stills.size());
    Shot shot = ReadStill(stills[i]);
    IsBlank(shot) ? harvest.advice.push_back(shot.source.string() + " is blank and was left out.")
                  : shots.push_back(std::move(shot));
  }
  const std::optional<Location> off_backdrop = DifferFromBackdrops(shots);
  const Location rough = off_backdrop ? *off_backdrop : LocateInStills(shots, options, harvest);
  progress(kStillsLocatedShare);
  auto cut = CutOutShots(
      shots, rough, off_backdrop ? CloseUp::Rough::kNoBackdrop : CloseUp::Rough::kBlob, options);
  for (size_t i = 0; i < shots.size(); ++i) {
    if (std::optional<Candidate>& candidate = cut[i]) {
      harvest.candidates.push_back(*std::move(candidate));
    } else {
      harvest.advice.push_back("The object was not found in " + shots[i].source.string() +
                               ", which was left out.");
    }
  }
  return harvest;
}

}  // namespace ventral
