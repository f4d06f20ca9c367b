#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "core/recognition/query.h"

namespace ventral {

// Follows objects through the frames of one source, and weighs each frame against those before it.
// docs/live.md states the rules. Not thread-safe.
class Tracker {
 public:
  // Search each frame down to this score: a doubtful detection can still carry on a sure track.
  static constexpr float kDoubtfulScore = 0.2F;

  // Takes a frame's detections, best first, and returns what to report for it, best first.
  std::vector<Detection> Update(const std::vector<Detection>& found, Timestamp time,
                                std::optional<float> threshold);

  // Ends the tracks of the labels that are `gone`.
  void Forget(const std::function<bool(const std::string& label)>& gone);

  // Those since the last call, in order.
  std::vector<TrackEvent> TakeEvents() { return std::exchange(events_, {}); }

 private:
  static constexpr int kNever = 1000;

  struct Path {
    Detection last;  // As last observed.
    cv::Rect2f box;  // Smoothed.
    Timestamp last_seen;
    float belief = 0;         // Log odds, averaged over the last few frames.
    uint64_t id = 0;          // 0 until it is first reported.
    int since_good = kNever;  // Frames since it last reached the threshold.
    bool confirmed = false;   // It did so in two frames out of three.
    int misses = 0;           // Frames since the last sighting.
    std::optional<Detection> present = std::nullopt;  // As last reported, once it has appeared.
  };

  void End(const std::function<bool(const Path&)>& is_over, bool interrupted);
  void Identify(Path& path);
  static void Observe(Path& path, const Detection& detection, Timestamp time);
  void Follow(const std::vector<Detection>& found, Timestamp time);
  void Confirm(std::optional<float> threshold);

  std::vector<Path> paths_;
  std::optional<Timestamp> previous_time_;
  std::vector<TrackEvent> events_;
  uint64_t next_id_ = 1;
};

}  // namespace ventral
