#include "core/recognition/search/rivals.h"

#include <algorithm>
#include <map>

#include "core/base/geometry/overlap.h"

namespace ventral {
namespace {

constexpr float kDoubtfulLogOdds = -1.5F;  // A score just below the least that tracking uses.
constexpr int kLookAlikeProbes = 2;
constexpr float kAlikeShare = 0.5F;  // Of a view's cells, that have a neighbor in a look-alike.
constexpr size_t kMostRivals = 2;    // Enough to keep any of several twins below the threshold.

struct LookAlike {
  float strength = 0;
  uint32_t view = 0;
  int tilt = 0;
};

// The other objects that hold the cells of a view in the same places, most alike first.
std::vector<LookAlike> FindLookAlikeViews(const RealtimeIndex& index, const Match& match) {
  const Pattern& pattern = match.view().features.coarse;
  const std::vector<Neighbors> neighbors =
      index.coarse().Search(CellsOf(pattern), {kLookAlikeProbes});
  std::map<std::pair<uint32_t, int>, float> by_view;  // And tilt.
  std::map<int, std::vector<size_t>> shared_cells;    // By object.
  for (size_t cell = 0; cell < pattern.size(); ++cell) {
    for (int lane = 0; lane < kBlockCells; ++lane) {
      if (neighbors[cell].similarities[lane] <= 0) continue;
      const Origin origin = index.coarse().origin(neighbors[cell].Id(lane));
      const int object = index.views()[origin.view].object;
      if (object == match.object || std::abs(origin.x - pattern[cell].x) > 1 ||
          std::abs(origin.y - pattern[cell].y) > 1) {
        continue;
      }
      by_view[{origin.view, origin.tilt}] += neighbors[cell].similarities[lane];
      std::vector<size_t>& cells = shared_cells[object];
      if (cells.empty() || cells.back() != cell) cells.push_back(cell);
    }
  }
  std::map<int, LookAlike> by_object;
  for (const auto& [drawing, strength] : by_view) {
    const int object = index.views()[drawing.first].object;
    const int cells = std::ssize(shared_cells[object]);
    if (cells >= kAlikeShare * pattern.size() && strength > by_object[object].strength)
      by_object[object] = {strength, drawing.first, drawing.second};
  }
  std::vector<LookAlike> found;
  found.reserve(by_object.size());
  for (const auto& [object, look_alike] : by_object) found.push_back(look_alike);
  std::ranges::stable_sort(found, std::greater(), &LookAlike::strength);
  found.resize(std::min(found.size(), kMostRivals));
  return found;
}

}  // namespace

std::vector<Match> WithRivals(const Examiner& examiner, const std::vector<Match>& all) {
  const RealtimeIndex& index = examiner.index();
  std::vector<Match> matches;
  std::ranges::copy_if(all, std::back_inserter(matches), [](const Match& match) {
    return match.it_patch && std::min(match.box.width, match.box.height) > 1;
  });
  std::ranges::stable_sort(matches, std::greater(), &Match::log_odds);
  for (size_t i = 0, searched = matches.size(); i < searched; ++i) {
    const Match best = matches[i];
    if (best.log_odds < kDoubtfulLogOdds) break;
    const auto is_here = [&](const Match& other) {
      return Overlap(other.box, best.box) > kRivalOverlap;
    };
    if (!best.fine_patch || std::any_of(matches.begin(), matches.begin() + i, is_here)) continue;
    for (const LookAlike& rival : FindLookAlikeViews(index, best)) {
      const RealtimeIndex::NumberedView& other = index.views()[rival.view];
      const auto is_weighed = [&](const Match& match) {
        return match.object == other.object && match.it_patch == best.it_patch;
      };
      if (std::ranges::any_of(matches, is_weighed)) continue;
      const Match match =
          examiner.WeighInstead(best, other.object, *other.view, rival.tilt * kTiltStepDegrees);
      if (is_here(match)) matches.push_back(match);
    }
  }
  return matches;
}

}  // namespace ventral
