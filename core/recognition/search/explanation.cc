#include "core/recognition/search/explanation.h"

#include <algorithm>
#include <cmath>

#include "core/base/geometry/overlap.h"
#include "core/recognition/search/detection.h"

namespace ventral {
namespace {

using enum ExplainedPlace::Outcome;

constexpr int kPlacesOfItsOwn = 8;  // From a vote in which no other object takes part.
constexpr size_t kMostShown = 4;
constexpr double kSameThingOverlap = 0.3;

float Probability(float log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// For a match that the search itself looked at finely.
ExplainedPlace Judge(const Examiner& examiner, const Match& match, const Query& query,
                     std::span<const Detection> detections) {
  ExplainedPlace place{kScore, ToDetection(examiner, match, Probability(match.log_odds)), ""};
  const Detection& own = place.detection;
  const float threshold = ThresholdFor(own.properties, query.threshold);
  for (const Detection& found : detections) {
    if (found.label == own.label && found.score >= threshold &&
        Overlap(found.box, own.box) > kSameThingOverlap) {
      return {kFound, found, ""};
    }
  }
  if (own.score < threshold) {
    if (Probability(match.log_odds + match.refuted) >= threshold) place.outcome = kCounterExample;
    return place;
  }
  place.outcome = kRival;
  const auto taker = std::ranges::find_if(detections, [&](const Detection& other) {
    return 2 * (other.box & own.box).area() > std::min(other.box.area(), own.box.area());
  });
  if (taker == detections.end()) return place;
  const bool shared = taker->label == own.label && taker->runner_up && taker->score < threshold;
  place.rival = shared ? taker->runner_up->label : taker->label;
  return place;
}

}  // namespace

std::vector<ExplainedPlace> Explain(const Examiner& examiner, const CellPyramid& pyramid,
                                    std::span<const Neighbors> neighbors, const Query& query,
                                    std::span<const Match> matches,
                                    std::span<const Detection> detections) {
  const RealtimeIndex& index = examiner.index();
  const int object = std::ranges::find(index.objects(), query.explain, &KnownObject::label) -
                     index.objects().begin();
  std::vector<ExplainedPlace> places;
  const auto add_unfinished = [&](Match match, ExplainedPlace::Outcome lost_at) {
    if (!match.it_patch) examiner.LookWithIt(match);
    examiner.LookFinely(match);
    places.push_back({lost_at, ToDetection(examiner, match, Probability(match.log_odds)), ""});
  };
  for (const Match& match : matches) {
    if (match.object != object) continue;
    if (match.fine_patch) {
      places.push_back(Judge(examiner, match, query, detections));
    } else {
      add_unfinished(match, match.it_patch ? kIt : kCoarseLook);
    }
  }
  for (const Place& place : FindPlaces({index, examiner.cells(), kCoarseCells, pyramid, neighbors},
                                       kPlacesOfItsOwn, object)) {
    add_unfinished(examiner.LookCoarsely(place), kSearch);
  }

  // Of several at one place, the one that got furthest tells its story.
  std::ranges::stable_sort(places, std::greater(), [](const ExplainedPlace& place) {
    return std::tuple(place.outcome == kFound, place.outcome == kCounterExample,
                      std::min(place.outcome, kScore), place.detection.score);
  });
  std::vector<ExplainedPlace> distinct;
  for (ExplainedPlace& place : places) {
    const auto same = [&](const ExplainedPlace& other) {
      return Overlap(place.detection.box, other.detection.box) > kRivalOverlap;
    };
    if (!place.detection.box.empty() && std::ranges::none_of(distinct, same))
      distinct.push_back(std::move(place));
  }
  std::ranges::stable_sort(distinct, std::greater(), [](const ExplainedPlace& place) {
    return std::tuple(place.outcome == kFound, place.outcome == kCounterExample,
                      place.detection.score);
  });
  distinct.resize(std::min(distinct.size(), kMostShown));
  return distinct;
}

}  // namespace ventral
