#include "core/recognition/search/voting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/numeric/buckets.h"
#include "core/base/numeric/float4.h"
#include "core/base/numeric/parallel_for.h"

namespace ventral {
namespace {

constexpr float kCrowdShare = 0.4F;       // Of its neighbors' mean, taken off a cell's votes.
constexpr float kCheckeredWeight = 1.8F;  // Not twice, as chance moves fewer votes further.
constexpr int kViewsPerPlace = 6;
constexpr float kVotedSize =
    1.08F;  // Votes favor a level that is too fine, with more cells to vote.
constexpr float kDominance = 0.3F;  // Look-alikes get more of the votes than this.

constexpr float kSideShare = 0.7F;  // Of a vote, for the bins beside its own.
constexpr float kSamePlace = 0.3F;  // Distance between centers, in object sizes.
constexpr float kSameScale = 1.5F;  // Ratio of sizes: one level apart.
constexpr int kPeaksPerPlace = 2;   // Many peaks repeat another at the next level.

struct Vote {
  int voter;
  int object;
  uint32_t view;
  float weight;
  int16_t x, y;  // The view's center, in cells of the level.
  int16_t row;   // The voter's.
  uint8_t level;
  uint8_t tilt;
};

struct Peak {
  float votes;
  const Vote* at;
};

// The corners of a level's cells at which a place's center may be.
cv::Rect OpenCenters(const Ballot& ballot, const CellGrid& grid) {
  const cv::Rect all(0, 0, grid.columns + 1, grid.rows + 1);
  if (!ballot.only_on) return all;
  const auto in_cells = [&](cv::Point2f pixel) {
    return cv::Point(cvRound(pixel.x * grid.columns / ballot.pyramid.frame.width),
                     cvRound(pixel.y * grid.rows / ballot.pyramid.frame.height));
  };
  const cv::Point reach(ballot.cells_long / 2, ballot.cells_long / 2);
  return all & cv::Rect(in_cells(ballot.only_on->tl()) - reach,
                        in_cells(ballot.only_on->br()) + reach + cv::Point(1, 1));
}

// Votes in the voters' order, for each object.
Buckets<Vote> CastVotes(const Ballot& ballot, std::optional<int> only_object) {
  const std::vector<RealtimeIndex::NumberedView>& views = ballot.index.views();
  std::vector<Vote> votes;
  votes.reserve(ballot.neighbors.size() * kBlockCells);
  const int least_vote = ballot.index.model().thresholds().least_vote;
  int voter = -1;
  for (size_t level = 0; level < ballot.pyramid.levels.size(); ++level) {
    const CellGrid& grid = ballot.pyramid.levels[level];
    const cv::Rect open = OpenCenters(ballot, grid);
    const cv::Point reach(ballot.cells_long / 2, ballot.cells_long / 2);
    const cv::Rect voters(open.tl() - reach, open.br() + reach);
    const float unit = (grid.checkered ? kCheckeredWeight : 1) / kSameCell;
    for (int y = 0; y < grid.rows; ++y) {
      for (int x = grid.FirstIn(y); x < grid.columns; x += grid.step()) {
        const Neighbors& neighbors = ballot.neighbors[++voter];
        if (!voters.contains({x, y})) continue;
        const Neighbors& soon =
            ballot.neighbors[std::min<size_t>(voter + 3, ballot.neighbors.size() - 1)];
        if (soon.Best() > least_vote) {
          for (int lane = 0; lane < kBlockCells; ++lane) ballot.cells.PrefetchOrigin(soon.Id(lane));
        }
        if (neighbors.Best() <= least_vote) continue;
        const int sum =
            std::accumulate(neighbors.similarities.begin(), neighbors.similarities.end(), 0);
        const int floor = std::max<int>(least_vote, kCrowdShare * sum / kBlockCells);
        for (int lane = 0; lane < kBlockCells; ++lane) {
          const int surplus = neighbors.similarities[lane] - floor;
          if (surplus <= 0) continue;
          const Origin origin = ballot.cells.origin(neighbors.Id(lane));
          const cv::Point center(x - origin.x, y - origin.y);
          if (!open.contains(center)) continue;
          __builtin_prefetch(&views[origin.view], 0, 2);
          votes.emplace_back() = {voter,
                                  0,
                                  origin.view,
                                  surplus * unit,
                                  static_cast<int16_t>(center.x),
                                  static_cast<int16_t>(center.y),
                                  static_cast<int16_t>(y),
                                  static_cast<uint8_t>(level),
                                  origin.tilt};
        }
      }
    }
  }
  for (Vote& vote : votes) {
    vote.object = views[vote.view].object;
    vote.weight *= views[vote.view].vote_weight;
  }
  if (only_object)
    std::erase_if(votes, [&](const Vote& vote) { return vote.object != only_object; });
  return {votes, ballot.index.objects().size(), [](const Vote& vote) { return vote.object; }};
}

// Counts one object's votes at a time, in a bin for each corner of a cell. A vote reaches the 3 x 3
// bins around its own, a row at a time.
class Tally {
 public:
  explicit Tally(const CellPyramid& pyramid) {
    int bins = 0;
    for (const CellGrid& grid : pyramid.levels) {
      const int pitch = grid.columns + 4;
      levels_.push_back({bins, pitch});
      bins += pitch * (grid.rows + 3);
    }
    sums_.resize(bins);
    lasts_.resize(bins);
  }

  // Adds the places whose count is above `floor` and that of the places around them.
  void AddPeaks(std::span<const Vote> votes, float floor, std::vector<Peak>& peaks) {
    const auto add_weight = [](float sum, const Vote& vote) { return sum + vote.weight; };
    if (std::accumulate(votes.begin(), votes.end(), 0.0F, add_weight) <= floor) return;
    for (size_t first = 0, end = 0; first < votes.size(); first = end) {
      while (end < votes.size() && votes[end].voter == votes[first].voter) ++end;
      Count(votes.subspan(first, end - first));
    }
    const ptrdiff_t earlier = std::ssize(peaks);
    for (const Vote& vote : votes) {
      const float own = sums_[RowOf(vote, 1) + 1];
      if (own <= floor) continue;
      Float4 most{};
      for (int row = 0; row < 3; ++row) most = Max(most, LoadFloat4(&sums_[RowOf(vote, row)]));
      const auto same_bin = [&](const Peak& peak) { return RowOf(*peak.at, 0) == RowOf(vote, 0); };
      if (own >= std::max({most[0], most[1], most[2]}) &&
          std::none_of(peaks.begin() + earlier, peaks.end(), same_bin)) {
        peaks.push_back({own, &vote});
      }
    }
    Clear(votes, sums_);
  }

 private:
  struct Level {
    int origin;
    int pitch;
  };

  [[nodiscard]] int RowOf(const Vote& vote, int row) const {
    return levels_[vote.level].origin + (vote.y + row) * levels_[vote.level].pitch + vote.x;
  }

  // One voter's votes often agree, being one spot in several views. In a bin only the best counts.
  void Count(std::span<const Vote> votes) {
    constexpr Float4 kShares{kSideShare, 1, kSideShare, 0};
    for (const Vote& vote : votes) {
#pragma GCC unroll 3
      for (int row = 0; row < 3; ++row) {
        const int bin = RowOf(vote, row);
        const Float4 last = LoadFloat4(&lasts_[bin]);
        const Float4 weight = Max(last, vote.weight * (kShares * kShares[row]));
        StoreFloat4(LoadFloat4(&sums_[bin]) + (weight - last), &sums_[bin]);
        StoreFloat4(weight, &lasts_[bin]);
      }
    }
    Clear(votes, lasts_);
  }

  void Clear(std::span<const Vote> votes, std::vector<float>& bins) const {
    for (const Vote& vote : votes) {
#pragma GCC unroll 3
      for (int row = 0; row < 3; ++row) StoreFloat4(Float4{}, &bins[RowOf(vote, row)]);
    }
  }

  std::vector<Level> levels_;
  std::vector<float> sums_;
  std::vector<float> lasts_;  // What the present voter has added.
};

// Leaves out the votes of the cells that are too many rows away to vote for a place like this one.
std::span<const Vote> VotesNear(const Ballot& ballot, const Vote& at, std::span<const Vote> votes) {
  const auto from_row = [&](int row) {
    return std::ranges::lower_bound(
        votes, std::pair<int, int>(at.level, row), {},
        [](const Vote& vote) { return std::pair<int, int>(vote.level, vote.row); });
  };
  return {from_row(at.y - ballot.cells_long), from_row(at.y + ballot.cells_long)};
}

// The tilt, view and center that the votes around a peak favor.
Place Settle(const Ballot& ballot, const Peak& peak, std::span<const Vote> votes) {
  std::vector<Vote> near;
  std::array<float, kTilts> by_tilt{};
  for (const Vote& vote : VotesNear(ballot, *peak.at, votes)) {
    if (std::abs(vote.x - peak.at->x) <= 1 && std::abs(vote.y - peak.at->y) <= 1) {
      near.push_back(vote);
      by_tilt[vote.tilt] += vote.weight;
    }
  }
  const int tilt = static_cast<int>(std::ranges::max_element(by_tilt) - by_tilt.begin());
  const auto steps_off = [&](const Vote& vote) {
    return (vote.tilt - tilt + kTilts + kTilts / 2) % kTilts - kTilts / 2;
  };
  std::erase_if(near, [&](const Vote& vote) { return std::abs(steps_off(vote)) > 1; });

  const auto [least, most] = std::ranges::minmax(near, {}, &Vote::view);
  std::vector<std::pair<float, uint32_t>> by_view;
  for (uint32_t view = least.view; view <= most.view; ++view) by_view.emplace_back(0, view);
  float agreed = 0;
  int voter = -1;
  float counted = 0;
  cv::Point3f sum;
  float total = 0;
  for (const Vote& vote : near) {
    by_view[vote.view - least.view].first += vote.weight;
    if (std::exchange(voter, vote.voter) != vote.voter) counted = 0;
    agreed += std::max(0.0F, vote.weight - counted);
    counted = std::max(counted, vote.weight);
    sum += cv::Point3f(vote.x, vote.y, steps_off(vote)) * vote.weight;
    total += vote.weight;
  }
  const cv::Point3f mean = sum / total;
  const CellGrid& grid = ballot.pyramid.levels[peak.at->level];
  const cv::Point2f cell(static_cast<float>(ballot.pyramid.frame.width) / grid.columns,
                         static_cast<float>(ballot.pyramid.frame.height) / grid.rows);
  std::ranges::sort(by_view, std::greater());
  std::vector<const KnownView*> views;
  for (const auto& [weight, view] : by_view) {
    if (weight > 0 && std::ssize(views) < kViewsPerPlace)
      views.push_back(ballot.index.views()[view].view);
  }
  return {peak.at->object, views,
          Pose::Similar(kVotedSize * ballot.cells_long * std::sqrt(cell.x * cell.y),
                        (tilt + mean.z) * kTiltStepDegrees, {mean.x * cell.x, mean.y * cell.y}),
          agreed};
}

// Whether `a` adds nothing to the stronger place `b`: it is the same object again, or a far weaker
// claim on a part of it.
bool Repeats(const Place& a, const Place& b) {
  if (a.votes < kDominance * b.votes && a.pose.Scale() < b.pose.Scale() * kSameScale &&
      cv::norm(a.pose.offset - b.pose.offset) < kSamePlace * b.pose.Scale()) {
    return true;
  }
  const auto [small, large] = std::minmax({a.pose.Scale(), b.pose.Scale()});
  return a.object == b.object && large < small * kSameScale &&
         cv::norm(a.pose.offset - b.pose.offset) < kSamePlace * small;
}

}  // namespace

std::vector<Place> FindPlaces(const Ballot& ballot, int count, std::optional<int> only_object) {
  const Buckets<Vote> votes = CastVotes(ballot, only_object);
  const size_t wanted = static_cast<size_t>(count) * kPeaksPerPlace;
  const auto keep_best = [&](std::vector<Peak>& peaks) {
    std::ranges::stable_sort(peaks, std::greater(), &Peak::votes);
    peaks.resize(std::min(peaks.size(), wanted));
  };
  std::vector<std::vector<Peak>> parts(only_object ? 1 : ParallelParts());
  ParallelFor(parts.size(), [&](size_t i) {
    Tally tally(ballot.pyramid);
    std::vector<Peak>& peaks = parts[i];
    const size_t objects = ballot.index.objects().size();
    for (size_t object = objects * i / parts.size(); object < objects * (i + 1) / parts.size();
         ++object) {
      const size_t before = peaks.size();
      tally.AddPeaks(votes[object], before < wanted ? 0 : peaks.back().votes, peaks);
      if (peaks.size() > before) keep_best(peaks);
    }
  });
  std::vector<Peak> peaks;
  for (const std::vector<Peak>& part : parts) peaks.insert(peaks.end(), part.begin(), part.end());
  keep_best(peaks);
  std::vector<Place> settled(peaks.size());
  ParallelFor(peaks.size(),
              [&](size_t i) { settled[i] = Settle(ballot, peaks[i], votes[peaks[i].at->object]); });
  std::ranges::stable_sort(settled, std::greater(), &Place::votes);
  std::vector<Place> places;
  for (const Place& place : settled) {
    if (std::ssize(places) == count) break;
    if (std::ranges::none_of(places, [&](const Place& other) { return Repeats(place, other); })) {
      places.push_back(place);
    }
  }
  return places;
}

}  // namespace ventral
