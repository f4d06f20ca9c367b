#include "core/recognition/search/detection.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/recognition/search/rivals.h"

namespace ventral {
namespace {

constexpr int kSearchProbes = 4;
constexpr int kPlaces = 16;
constexpr int kMatches = 6;
constexpr float kUsualCells = 3500;  // In the pyramid of a 4:3 frame at the default size.
constexpr float kPartOf = 0.4F;      // Two copies of an object hide less of each other.

struct Contender {
  const Match* match;
  double odds;
};

// How much of the smaller outline lies in the other.
double Containment(const Match& a, const Match& b) {
  if ((a.box & b.box).empty()) return 0;
  const std::vector<cv::Point2f> first = a.view->features.silhouette.Hull(a.pose);
  const std::vector<cv::Point2f> second = b.view->features.silhouette.Hull(b.pose);
  std::vector<cv::Point2f> shared;
  return cv::intersectConvexConvex(first, second, shared) /
         std::min(cv::contourArea(first), cv::contourArea(second));
}

}  // namespace

std::vector<Neighbors> SearchIndex(const RealtimeIndex& index, const CellPyramid& pyramid) {
  return index.coarse().Search(pyramid.AllCells(), kSearchProbes);
}

std::vector<Place> VoteOnPlaces(const RealtimeIndex& index, const CellPyramid& pyramid,
                                std::span<const Neighbors> neighbors) {
  // A search for smaller objects meets more clutter, and has room for more objects.
  const float breadth = std::sqrt(std::max(1.0F, neighbors.size() / kUsualCells));
  return FindPlaces({index, index.coarse(), kCoarseCells, pyramid, neighbors},
                    cvRound(kPlaces * breadth));
}

std::vector<Match> VerifyPlaces(const RealtimeIndex& index, const ImagePyramid& picture,
                                std::span<const Place> places) {
  return Verify(index, picture, places,
                std::max<int>(kMatches, std::ssize(places) * kMatches / kPlaces));
}

std::vector<Match> FindMatches(const RealtimeIndex& index, const ImagePyramid& picture,
                               const CellPyramid& pyramid) {
  return VerifyPlaces(index, picture, VoteOnPlaces(index, pyramid, SearchIndex(index, pyramid)));
}

std::vector<Detection> Decide(const RealtimeIndex& index, const std::vector<Match>& matches) {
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
               Containment(*claim.match, *other.match) > kPartOf;
      });
    });
    double total = 1;
    for (const Contender& claim : claims) total += claim.odds;
    const auto share = [&](const Contender& claim) {
      return LabelScore{index.objects()[claim.match->object]->label,
                        static_cast<float>(claim.odds / total)};
    };
    const cv::Point top_left = winner.box.tl();
    const cv::Point bottom_right = winner.box.br();
    detections.push_back({.label = share(claims[0]).label,
                          .score = share(claims[0]).score,
                          .box = {top_left, bottom_right},
                          .view_id = winner.view->id,
                          .turn_degrees = winner.view->turn_degrees,
                          .tilt_degrees = winner.pose.TiltDegrees(),
                          .runner_up = {}});
    if (claims.size() > 1) detections.back().runner_up = share(claims[1]);
  }
  std::ranges::stable_sort(detections, std::greater(), &Detection::score);
  return detections;
}

}  // namespace ventral
