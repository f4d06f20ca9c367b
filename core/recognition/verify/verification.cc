#include "core/recognition/verify/verification.h"

#include <algorithm>
#include <cmath>

#include "core/base/geometry/overlap.h"
#include "core/base/numeric/parallel_for.h"

namespace ventral {
namespace {

constexpr size_t kWave = 4;  // Places at a time. Fixed, so that threads change no answer.

constexpr float kLeastForIt = -3.6F;  // Log odds below which that look is not worth its time.
constexpr float kCloseCall = 1;       // Log odds this near to even get a second opinion.
constexpr float kSureLogOdds = 2;     // Nothing else of that object lies in such a match.

float TurnBetween(const Match& from, const Match& to) {
  return std::abs((from.pose.Inverse() * to.pose).TiltDegrees());
}

// Whether a closer look at `place` would only find `earlier` again, or take a part of it for
// something else.
bool Repeats(const Match& place, const Match& earlier) {
  constexpr float kInside = 0.7F;         // Share of the place's box.
  constexpr float kCopiesOverlap = 0.3F;  // Two copies of an object overlap less.
  constexpr float kSameOverlap = 0.6F;    // From such boxes and tilts, alignment ends the same.
  constexpr float kSameTiltDegrees = 40;
  constexpr float kLikelyLogOdds = -1;  // Such a place is worth a look even on another object.
  const float shared = (place.box & earlier.box).area();
  if (IsFound(earlier) && place.log_odds < kLikelyLogOdds &&
      2 * shared > std::min(place.box.area(), earlier.box.area()) &&
      Overlap(place.box, earlier.box) <= kRivalOverlap) {
    return true;
  }
  if (place.object != earlier.object || !earlier.it_patch) return false;
  if (IsSure(earlier) &&
      (shared > kInside * place.box.area() || Overlap(place.box, earlier.box) > kCopiesOverlap)) {
    return true;
  }
  return Overlap(place.box, earlier.judgments[0].box) > kSameOverlap &&
         TurnBetween(earlier, place) < kSameTiltDegrees;
}

// Takes the likeliest places that are new. It stops at one that lies mostly on another of them,
// since that may explain it.
std::vector<Match> TakeWave(std::vector<Match>& waiting, const std::vector<Match>& matches,
                            size_t most, float least) {
  std::vector<Match> wave;
  for (auto place = waiting.begin(); place != waiting.end() && wave.size() < most;) {
    if (place->log_odds < least) break;
    const auto repeats = [&](const Match& earlier) { return Repeats(*place, earlier); };
    const auto covers = [&](const Match& other) {
      return 2 * (place->box & other.box).area() > std::min(place->box.area(), other.box.area());
    };
    if (std::ranges::any_of(matches, repeats)) {
      ++place;
    } else if (std::ranges::any_of(wave, covers)) {
      break;
    } else {
      wave.push_back(std::move(*place));
      place = waiting.erase(place);
    }
  }
  return wave;
}

// Where a sure match of another object lies and stands the same way, its patches serve again.
void LookClosely(const Examiner& examiner, const std::vector<Match>& matches, Match& place) {
  const auto occupant = std::ranges::find_if(matches, [&](const Match& other) {
    return IsSure(other) && Overlap(place.box, other.box) > kRivalOverlap &&
           TurnBetween(other, place) < kTiltStepDegrees / 2;
  });
  if (occupant != matches.end()) {
    Match rival = examiner.WeighInstead(*occupant, place.object, place.view(), 0);
    rival.place = std::move(place.place);
    rival.judgments[0] = std::move(place.judgments[0]);
    place = std::move(rival);
    return;
  }
  examiner.LookWithIt(place);
  if (!examiner.IsWorthAFineLook(place)) return;
  examiner.LookFinely(place);
  // Also if only a counter-example decided it, so that `explain` can say so.
  if (place.log_odds < kCloseCall && place.log_odds + place.refuted > -kCloseCall)
    examiner.LookAgain(place);
}

}  // namespace

bool IsFound(const Match& match) { return match.fine_patch && match.log_odds > 0; }

bool IsSure(const Match& match) { return match.fine_patch && match.log_odds > kSureLogOdds; }

void Verify(const Examiner& examiner, std::span<const Place> places, int failures,
            std::vector<Match>& matches) {
  std::vector<Match> waiting(places.size());
  ParallelFor(places.size(), [&](size_t i) { waiting[i] = examiner.LookCoarsely(places[i]); });
  std::ranges::stable_sort(waiting, std::greater(), &Match::log_odds);
  while (failures > 0) {
    std::vector<Match> wave = TakeWave(waiting, matches, std::min<size_t>(kWave, failures),
                                       kLeastForIt - examiner.slack());
    if (wave.empty()) break;
    ParallelFor(wave.size(), [&](size_t i) { LookClosely(examiner, matches, wave[i]); });
    for (Match& match : wave) {
      const bool cost_a_patch =
          std::ranges::find(matches, match.it_patch, &Match::it_patch) == matches.end();
      if (cost_a_patch && !IsFound(match)) --failures;
      matches.push_back(std::move(match));
    }
  }
  std::ranges::move(waiting, std::back_inserter(matches));
}

}  // namespace ventral
