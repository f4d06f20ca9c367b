#include "core/recognition/search/detection.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/recognition/search/rivals.h"
#include "core/recognition/skim/skim.h"

namespace ventral {
namespace {

constexpr float kPlaces = 26;
constexpr float kFailuresPerPlace = 0.27F;  // Close looks that may come to nothing.
constexpr float kSquareCells = 2625;        // In the pyramid of a square frame at the default size.
constexpr float kPartOf = 0.4F;             // Two copies of an object hide less of each other.

struct Contender {
  const Match* match;
  double odds;
  double covered = 0;  // The share of its outline that winners lie on.
};

// A larger gallery asks more evidence of a match, and the last places seldom have that much.
// A skim brings places of its own.
float UsualPlaces(const RealtimeIndex& index) {
  constexpr float kFewerPerLog = 3;
  return kPlaces - kFewerPerLog * (LogObjects(index.objects().size()) - LogObjects(1)) -
         (NeedsSkim(index) ? kSkimmedPlaces : 0);
}

// How much of each match's outline lies in the other's.
std::array<double, 2> Containment(const Match& a, const Match& b) {
  if ((a.box & b.box).empty()) return {};
  const std::vector<cv::Point2f> first = a.view().features.silhouette.Hull(a.pose);
  const std::vector<cv::Point2f> second = b.view().features.silhouette.Hull(b.pose);
  std::vector<cv::Point2f> corners;
  const double shared = cv::intersectConvexConvex(first, second, corners);
  return {shared / cv::contourArea(first), shared / cv::contourArea(second)};
}

// A weaker match that lies on the winners is more often made of their parts than a thing in front
// of them.
void ExplainAway(const Match& winner, double share, std::vector<Contender>& contenders) {
  constexpr double kMostlyCovered = 0.6;
  constexpr double kInFrontOdds = 0.1;
  for (Contender& other : contenders) {
    const Match& match = *other.match;
    // Another face of the winner lies beside its outline.
    const bool another_face = match.object == winner.object &&
                              (match.box & winner.box).area() > kMostlyCovered * match.box.area();
    const double covered = Containment(match, winner)[0];
    const bool on_winners = covered > 0 && other.covered + covered > kMostlyCovered;
    other.covered += covered * share;
    if (another_face || on_winners) other.odds *= std::lerp(1, kInFrontOdds, share);
  }
  std::ranges::stable_sort(contenders, std::greater(), &Contender::odds);
}

// Whether alignment would take both to the same end.
bool IsSamePlace(const Place& a, const Place& b) {
  constexpr float kNear = 0.15F;  // In object sizes, and in radians.
  if (a.object != b.object) return false;
  const Pose step = a.pose.Inverse() * b.pose;
  return cv::norm(step.offset) < kNear && cv::norm(step.linear - cv::Matx22f::eye()) < 2 * kNear;
}

}  // namespace

std::vector<Place> VoteOnPlaces(const Examiner& examiner, const CellPyramid& pyramid,
                                std::span<const Neighbors> neighbors, int round,
                                const Foreknowledge& known) {
  // A search for smaller objects meets more clutter, and has room for more objects.
  const auto [shorter, longer] = std::minmax(pyramid.frame.width, pyramid.frame.height);
  const float aspect = std::clamp(1.0F * longer / shorter, 4.0F / 3, 16.0F / 9);
  size_t cells = 0;
  for (const CellGrid& level : pyramid.levels) cells += level.cells.size();
  const float breadth = std::sqrt(std::max(1.0F, cells / (kSquareCells * aspect)));
  const int places = cvRound(UsualPlaces(examiner.index()) * breadth) << round;
  // The rejected ones are still among the frame's best.
  const int others = std::max<int>(places / 3, places - std::ssize(known.rejected));
  return FindPlaces(
      {examiner.index(), examiner.cells(), kCoarseCells, pyramid, neighbors, known.changed},
      others);
}

std::vector<Match> Follow(const Examiner& examiner, const Foreknowledge& known) {
  std::vector<Match> matches = known.standing;
  Verify(examiner, known.followed, std::ssize(known.followed), matches);
  return matches;
}

std::vector<Match> FindMatches(const Examiner& examiner, const CellPyramid& pyramid,
                               std::span<const Neighbors> neighbors, const Foreknowledge& known) {
  constexpr int kCrowd = 5;  // Objects found in the first round, that call for more.
  constexpr int kMostRounds = 5;
  constexpr int kFewestFailures = 4;  // Left for what is new, however many are known.
  std::vector<Match> matches = Follow(examiner, known);
  const ptrdiff_t followed = std::ranges::count_if(matches, IsFound);
  const int failed = known.failures + std::ssize(matches) - followed;
  for (const CellPyramid& band : SplitAtUsualSize(pyramid)) {
    const bool usual = band.CellsBelowUsualSize() == 0;
    const std::span own = neighbors.last(band.AllCells().size());
    neighbors = neighbors.first(neighbors.size() - own.size());
    std::vector<Place> tried = known.rejected;
    tried.insert(tried.end(), known.followed.begin(), known.followed.end());
    for (const Match& match : known.standing) tried.push_back(match.place);
    for (int round = 0; round < kMostRounds; ++round) {
      std::vector<Place> places = VoteOnPlaces(examiner, band, own, round, known);
      const int voted = std::ssize(places);
      if (round == 0 && usual && NeedsSkim(examiner.index())) {
        const float min_size = 1.0F * kCoarseCells * band.frame.width / band.levels[0].columns;
        std::ranges::copy(Skim(examiner, min_size, known.changed), std::back_inserter(places));
      }
      std::erase_if(places, [&](const Place& place) {
        return std::ranges::any_of(tried,
                                   [&](const Place& other) { return IsSamePlace(other, place); });
      });
      const int failures =
          cvRound(kFailuresPerPlace * std::max<float>(UsualPlaces(examiner.index()),
                                                      round == 0 ? voted : std::ssize(places)));
      const ptrdiff_t earlier = std::ssize(matches);
      Verify(examiner, places, std::max(kFewestFailures, failures - failed), matches);
      const ptrdiff_t found = std::count_if(matches.begin() + earlier, matches.end(), IsFound);
      if (round == 0 ? followed + found < kCrowd : found == 0) break;
      tried.insert(tried.end(), places.begin(), places.end());
    }
  }
  return matches;
}

std::optional<Match> FindTilted(const Examiner& examiner, const CellPyramid& pyramid) {
  constexpr int kFewPlaces = 4;
  constexpr int kFewFailures = 2;
  const std::vector<Neighbors> neighbors = LookUp(examiner, pyramid).neighbors;
  const std::vector<Place> places = FindPlaces(
      {examiner.index(), examiner.cells(), kCoarseCells, pyramid, neighbors}, kFewPlaces);
  const auto is_tilted = [](const auto& found) {
    return std::abs(found.pose.TiltDegrees()) > kTiltStepDegrees / 2;
  };
  if (std::ranges::none_of(places, is_tilted)) return std::nullopt;
  std::vector<Match> matches;
  Verify(examiner, places, kFewFailures, matches);
  std::erase_if(matches, [](const Match& match) { return !match.fine_patch; });
  const auto best = std::ranges::max_element(matches, {}, &Match::log_odds);
  if (best == matches.end() || !is_tilted(*best)) return std::nullopt;
  return std::move(*best);
}

Detection ToDetection(const Examiner& examiner, const Match& match, float score) {
  const KnownObject& object = *examiner.index().objects()[match.object];
  const Silhouette& silhouette = match.view().features.silhouette;
  const cv::RotatedRect around = cv::minAreaRect(silhouette.Hull(match.pose));
  const auto [height, width] = std::minmax(around.size.width, around.size.height);
  const float degrees = around.angle + (around.size.width < around.size.height ? 90 : 0);
  const auto [linear, offset] = match.pose * Pose{{silhouette.width, 0, 0, silhouette.height},
                                                  {-silhouette.width / 2, -silhouette.height / 2}};
  return {
      .label = object.label,
      .score = score,
      .box = {cv::Point(match.box.tl()), cv::Point(match.box.br())},
      .view_id = match.view().id,
      .turn_degrees = match.view().turn_degrees,
      .tilt_degrees = match.pose.TiltDegrees(),
      .runner_up = {},
      .outline = silhouette.Outline(match.pose, examiner.frame()),
      .oriented_box = {around.center, width, height, std::remainder(degrees, 180.0F)},
      .view_to_frame = {linear(0, 0), linear(0, 1), offset.x, linear(1, 0), linear(1, 1), offset.y},
      .properties = object.properties};
}

std::vector<Detection> Decide(const Examiner& examiner, const std::vector<Match>& matches) {
  const RealtimeIndex& index = examiner.index();
  std::vector<Contender> contenders;
  contenders.reserve(matches.size());
  for (const Match& match : matches) {
    contenders.push_back({&match, std::exp(1.0 * match.log_odds)});
  }
  std::ranges::stable_sort(contenders, std::greater(), &Contender::odds);

  std::vector<Detection> detections;
  while (!contenders.empty()) {
    const Match& winner = *contenders[0].match;
    // One of the objects that claim this place is there, or none is.
    std::vector<Contender> claims;
    std::erase_if(contenders, [&](const Contender& other) {
      const int object = other.match->object;
      const bool same_place = Overlap(winner.box, other.match->box) > kRivalOverlap;
      if (same_place && std::ranges::none_of(claims, [&](const Contender& claim) {
            return claim.match->object == object;
          })) {
        claims.push_back(other);
      }
      return same_place;
    });
    // Whichever it is, a weaker match of it inside this place is only a part of it.
    std::erase_if(contenders, [&](const Contender& other) {
      return std::ranges::any_of(claims, [&](const Contender& claim) {
        return claim.match->object == other.match->object && claim.odds >= other.odds &&
               std::ranges::max(Containment(*claim.match, *other.match)) > kPartOf;
      });
    });
    double total = 1;
    for (const Contender& claim : claims) total += claim.odds;
    ExplainAway(winner, 1 - 1 / total, contenders);
    const auto share = [&](const Contender& claim) {
      return LabelScore{index.objects()[claim.match->object]->label,
                        static_cast<float>(claim.odds / total)};
    };
    detections.push_back(ToDetection(examiner, winner, share(claims[0]).score));
    if (claims.size() > 1) detections.back().runner_up = share(claims[1]);
  }
  std::ranges::stable_sort(detections, std::greater(), &Detection::score);
  return detections;
}

}  // namespace ventral
