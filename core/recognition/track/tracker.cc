#include "core/recognition/track/tracker.h"

#include <algorithm>
#include <cmath>

#include "core/base/geometry/overlap.h"

namespace ventral {
namespace {

using std::chrono::milliseconds;

// A source's first frame has none before it to disagree with, so a score this high stands alone.
constexpr float kOpeningScore = 0.9F;
constexpr float kSurest = 0.99F;        // Or one frame could outweigh any number of others.
constexpr float kNewFrameShare = 0.3F;  // Of the belief.
constexpr float kMissLogOdds = -2;      // What each miss but the first counts for.

// With the next frame at most 150 ms later, an object that left is gone within half a second.
constexpr milliseconds kReportedUnseen(350);
// Then it has left. A hand passes sooner, and so does a side that no view shows.
constexpr milliseconds kKeptUnseen(2000);
constexpr int kMostMisses = 240;             // The same, for a source whose clock stands still.
constexpr milliseconds kKeptDoubtful(5000);  // Or something like it in its place would hold it.

constexpr float kFurthestStep = 1;   // Between sightings, in object sizes and log size together.
constexpr float kKnownBonus = 0.3F;  // In the same units: a reported track is carried on first.
constexpr float kReplaced = 0.45F;   // Overlap at which an observed box rules out a remembered one.

// Jitter is averaged away, but a box that really moves is followed without lag.
constexpr float kLeastBoxShare = 0.3F;
constexpr float kBoxSharePerChange = 5;  // For each unit of overlap lost.

float LogOdds(float score) {
  score = std::clamp(score, 1 - kSurest, kSurest);
  return std::log(score / (1 - score));
}

float Step(const cv::Rect2f& from, const cv::Rect2f& to) {
  const auto size = [](const cv::Rect2f& box) { return std::max({box.width, box.height, 1.0F}); };
  return cv::norm(from.tl() + from.br() - to.tl() - to.br()) / 2 / size(from) +
         std::abs(std::log(size(to) / size(from)));
}

cv::Rect2f Smooth(const cv::Rect2f& before, const cv::Rect2f& now) {
  const float share =
      std::min<float>(1, kLeastBoxShare + kBoxSharePerChange * (1 - Overlap(before, now)));
  return {before.tl() + (now.tl() - before.tl()) * share,
          before.br() + (now.br() - before.br()) * share};
}

}  // namespace

void Tracker::Observe(Path& path, const Detection& detection, Timestamp time) {
  const float now = LogOdds(detection.score);
  path.belief += kNewFrameShare * (now - path.belief);
  // Two good sightings outweigh the poor ones of an object that was still coming into view.
  path.belief = std::max(path.belief, std::min(now, LogOdds(path.last.score)));
  path.box = Smooth(path.box, detection.box);
  path.last = detection;
  path.last_seen = time;
  path.misses = 0;
}

void Tracker::Follow(const std::vector<Detection>& found, Timestamp time) {
  for (Path& path : paths_) ++path.misses;
  // The nearest pairs go first, so that copies of one object keep their own ids.
  std::vector<std::tuple<float, size_t, size_t>> pairs;
  for (size_t d = 0; d < found.size(); ++d) {
    for (size_t p = 0; p < paths_.size(); ++p) {
      const float step = Step(paths_[p].last.box, found[d].box);
      if (paths_[p].last.label != found[d].label || step >= kFurthestStep) continue;
      pairs.emplace_back(step - found[d].score - (paths_[p].id != 0 ? kKnownBonus : 0), d, p);
    }
  }
  std::ranges::sort(pairs);
  std::vector<bool> taken(found.size());
  for (const auto& [cost, d, p] : pairs) {
    if (taken[d] || paths_[p].misses == 0) continue;
    taken[d] = true;
    Observe(paths_[p], found[d], time);
  }
  for (size_t d = 0; d < found.size(); ++d) {
    if (!taken[d]) paths_.push_back({found[d], found[d].box, time, LogOdds(found[d].score)});
  }
  for (Path& path : paths_) {
    if (path.misses > 1) path.belief += kNewFrameShare * (kMissLogOdds - path.belief);
  }
}

void Tracker::Confirm(std::optional<float> threshold) {
  for (Path& path : paths_) {
    path.since_good = std::min(path.since_good + 1, kNever);
    if (path.misses > 0 || path.last.score < ThresholdFor(path.last.properties, threshold))
      continue;
    path.confirmed = path.confirmed || path.since_good <= 2;
    path.since_good = 0;
  }
}

void Tracker::End(const std::function<bool(const Path&)>& is_over, bool interrupted) {
  std::erase_if(paths_, [&](const Path& path) {
    if (!is_over(path)) return false;
    if (path.present)
      events_.push_back(
          {TrackEvent::Kind::kLeft, previous_time_.value(), *path.present, interrupted});
    return true;
  });
}

// An object that is lost here as one of its kind is found there has only moved.
void Tracker::Identify(Path& path) {
  const auto lost = std::ranges::find_if(paths_, [&](const Path& other) {
    return other.present && other.misses > 0 && other.last.label == path.last.label;
  });
  if (lost == paths_.end()) {
    path.id = next_id_++;
    return;
  }
  path.id = std::exchange(lost->id, 0);
  path.present = std::exchange(lost->present, std::nullopt);
  lost->confirmed = false;
}

std::vector<Detection> Tracker::Update(const std::vector<Detection>& found, Timestamp time,
                                       std::optional<float> threshold) {
  const bool opening = !previous_time_ || time < *previous_time_;  // A recording started over.
  if (opening) End([](const Path& /*any*/) { return true; }, true);
  previous_time_ = time;
  End(
      [&](const Path& path) {
        const bool doubted = path.present && path.since_good > 1 &&
                             time - path.present->track.value().last_seen > kKeptDoubtful;
        return doubted || path.misses > (path.confirmed ? kMostMisses : 1) ||
               (path.misses > (path.present ? 1 : 0) && time - path.last_seen > kKeptUnseen);
      },
      false);
  Follow(found, time);
  Confirm(threshold);

  const auto believed = [&](const Path& path) {
    const bool confirmed = path.confirmed || (opening && path.last.score >= kOpeningScore);
    return confirmed && path.belief >= LogOdds(ThresholdFor(path.last.properties, threshold));
  };
  const auto still_remembered = [&](const Path& path) {
    return time - path.last_seen <= kReportedUnseen &&
           std::ranges::none_of(paths_, [&](const Path& other) {
             return other.misses == 0 && believed(other) &&
                    Overlap(other.box, path.box) > kReplaced;
           });
  };
  for (Path& path : paths_) {
    if (path.id == 0 && path.misses == 0 && believed(path)) Identify(path);
  }
  std::vector<Detection> reported;
  for (Path& path : paths_) {
    if (path.id == 0 || !believed(path) || (path.misses > 0 && !still_remembered(path))) continue;
    Detection& detection = reported.emplace_back(path.last);
    detection.track = {path.id, path.misses == 0, path.last_seen, path.last.box, path.last.score};
    detection.score =
        std::max(ThresholdFor(detection.properties, threshold), 1 / (1 + std::exp(-path.belief)));
    detection.box = {cv::Point(path.box.tl()), cv::Point(path.box.br())};
    if (!path.confirmed || path.misses > 0) continue;
    if (!path.present) events_.push_back({TrackEvent::Kind::kAppeared, time, detection});
    path.present = detection;
  }
  std::ranges::stable_sort(reported, std::greater(), &Detection::score);
  return reported;
}

void Tracker::Forget(const std::function<bool(const std::string&)>& gone) {
  End([&](const Path& path) { return gone(path.last.label); }, true);
}

}  // namespace ventral
