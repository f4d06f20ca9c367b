#include "core/recognition/stream/search_memory.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/recognition/views/colors.h"

namespace ventral {
namespace {

using Verdict = SearchMemory::Verdict;

constexpr int kLeastFramesBetweenFullSearches = 30;  // And at most twice as many.
constexpr float kMostChange = 0.5F;     // Of the frame. Beyond it, a full search costs little more.
constexpr float kOutdated = 0.2F;       // Change in a place's box, after which its verdict is void.
constexpr float kNearMissLogOdds = -2;  // From here on, another frame's noise could decide.
constexpr int kSettledStreak = 3;       // But it has not, in so many.

int StreakWith(const Match& match) {
  const int before = match.place.streak;
  return IsFound(match) ? std::max(0, before) + 1 : std::min(0, before) - 1;
}

void AddVerdicts(const std::vector<Match>& matches, std::vector<Verdict>& verdicts) {
  for (const Match& match : matches) verdicts.push_back({match});
}

// Without the match's distortion, which would build up from frame to frame.
Place PlaceOf(const Match& match) {
  return {match.object, match.views, match.pose.Undistorted(), match.place.votes};
}

}  // namespace

std::optional<PartialSearch> PartialSearch::Plan(std::shared_ptr<const SearchMemory> before,
                                                 const Index& index, const ImagePyramid& picture,
                                                 std::span<const cv::Size> sizes) {
  const auto pixels = [](const CellGrid& level) { return SizeOf(level) * kCellPixels; };
  if (!before || before->frames_to_full_search == 0 || before->index.lock().get() != &index ||
      before->pyramid.frame != picture.size() ||
      !std::ranges::equal(before->pyramid.levels, sizes, {}, pixels) ||
      before->colorless != IsColorless(picture)) {
    return std::nullopt;
  }
  Change change(picture, before->reference);
  if (change.ShareOf(cv::Rect({}, picture.size())) > kMostChange) return std::nullopt;
  return PartialSearch(std::move(before), std::move(change));
}

std::vector<Window> PartialSearch::Windows() const {
  // A cell draws nearly all its input from itself and its neighbors.
  constexpr int kReach = 1;
  std::vector<Window> windows;
  for (size_t level = 0; level < before_->pyramid.levels.size(); ++level) {
    const cv::Size grid = SizeOf(before_->pyramid.levels[level]);
    for (const cv::Rect& kept : change_.Cells(grid, kReach)) {
      const cv::Rect seen = kept - cv::Point(kReach, kReach) + cv::Size(kReach, kReach) * 2;
      windows.push_back({level, seen & cv::Rect({}, grid), kept});
    }
  }
  return windows;
}

std::vector<Match> PartialSearch::Run(const Examiner& examiner, CellPyramid pyramid,
                                      SearchMemory& after) const {
  after = {before_->index,
           before_->colorless,
           change_.reference(),
           std::move(pyramid),
           {},
           {},
           before_->frames_to_full_search - 1};
  after.lookup = LookUpChanges(examiner, after.pyramid, before_->pyramid, before_->lookup);
  Foreknowledge known;
  known.changed = change_.Bounds();
  for (const Verdict& verdict : before_->verdicts) {
    const Match& match = verdict.match;
    const float changed = change_.ShareOf(match.box);
    Place again = match.place;
    again.streak = changed == 0 ? StreakWith(match) : 0;
    if (changed > kOutdated) {
      if (IsFound(match)) known.followed.push_back(PlaceOf(match));
    } else if (match.fine_patch && match.log_odds > kNearMissLogOdds) {
      if (changed == 0 && (IsSure(match) || std::abs(again.streak) >= kSettledStreak)) {
        known.standing.push_back(match);
      } else {
        known.followed.push_back(std::move(again));
      }
    } else if (verdict.changed + changed <= kOutdated) {
      known.rejected.push_back(match.place);
      known.failures += match.it_patch ? 1 : 0;
      after.verdicts.push_back({match, verdict.changed + changed});
    }
  }
  // The same neighbors would cast the same votes.
  std::vector<Match> matches =
      change_.empty() ? Follow(examiner, known)
                      : FindMatches(examiner, after.pyramid, after.lookup.neighbors, known);
  AddVerdicts(matches, after.verdicts);
  return matches;
}

std::vector<Match> RunFullSearch(const Examiner& examiner, CellPyramid pyramid,
                                 SearchMemory& after) {
  after = {examiner.index().weak_from_this(), examiner.colorless(), {}, std::move(pyramid), {}, {}};
  if (after.pyramid.levels.empty()) return {};
  after.reference = Change::Thumbnail(examiner.picture(), SizeOf(after.pyramid.levels[0]));
  // It varies with the picture, so that cameras which start together do not all search at once.
  after.frames_to_full_search =
      kLeastFramesBetweenFullSearches +
      std::lround(cv::sum(after.reference)[0]) % kLeastFramesBetweenFullSearches;
  after.lookup = LookUp(examiner, after.pyramid);
  std::vector<Match> matches = FindMatches(examiner, after.pyramid, after.lookup.neighbors);
  AddVerdicts(matches, after.verdicts);
  return matches;
}

}  // namespace ventral
