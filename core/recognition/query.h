#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/gallery/properties.h"
#include "core/recognition/placement.h"

namespace ventral {

struct Activity;
struct SearchMemory;

inline constexpr float kDefaultThreshold = 0.5F;

// Smaller objects hold too few pixels to tell apart.
inline constexpr int kSmallestMinSize = 24;

// What a caller asks of one frame. Lengths are in pixels of the upright frame.
struct Query {
  enum class Task {
    kRecognize,  // Search the frame.
    kClassify,   // Take the frame to show one object, and rank the labels.
  };

  Task task = Task::kRecognize;
  // From 0 to 1. An object's own holds where this is unset or lower.
  std::optional<float> threshold;
  std::optional<float> also_from;  // Report a detection of this score too, whatever the thresholds.
  std::optional<cv::Rect> region;  // Look only in the part of it that lies in the frame.
  // Longest side of the smallest object to search for; a fifth of the searched part's shorter side
  // if unset. Halving it makes the search about four times as costly.
  std::optional<int> min_size;
  // Report only these, or all if empty. The others still compete, so a look-alike is not misnamed.
  std::vector<std::string> labels;
  bool activity = false;    // Also return what the areas did, for display.
  bool candidates = false;  // Also return every place that was considered, to explain a miss.
  std::string explain;      // Or only this object's best, each with what became of it.
  // With these, a detection gets a placement from the depth on it or from its stated size.
  std::optional<Intrinsics> intrinsics;
  cv::Mat1f depth;  // In meters, aligned with the frame, at any resolution. Optional.

  // For the frames of one source: ask each for its memory, and give the newest to the next frame.
  // That is then searched only where it differs, which is several times faster.
  bool remember = false;
  std::shared_ptr<const SearchMemory> memory;
};

// The score that an object must reach, for a caller who asked for this.
inline float ThresholdFor(const ObjectProperties& object, std::optional<float> asked) {
  return asked ? std::max(*asked, object.threshold.value_or(0))
               : object.threshold.value_or(kDefaultThreshold);
}

struct LabelScore {
  std::string label;
  float score = 0;
};

using Timestamp = std::chrono::system_clock::time_point;

// What tracking adds to a detection, whose own box and score are then smoothed.
struct Track {
  uint64_t id = 0;
  bool observed = false;  // In this frame, and not only remembered.
  Timestamp last_seen;
  cv::Rect raw_box;  // As found then.
  float raw_score = 0;
};

struct OrientedBox {
  cv::Point2f center;
  float width = 0;  // The longer side.
  float height = 0;
  float degrees = 0;  // Clockwise from the rows to that side, from -90 to 90.
};

struct Detection {
  std::string label;
  float score = 0;  // Estimated probability that this object is in this box.
  cv::Rect box;
  int64_t view_id = 0;                  // The stored view that matched.
  std::optional<float> turn_degrees;    // That view's place in the turn.
  float tilt_degrees = 0;               // Clockwise from that view, from -180 to 180.
  std::optional<LabelScore> runner_up;  // The next best label for the same place.
  std::optional<Track> track = std::nullopt;
  std::vector<cv::Point2f> outline = {};  // Within the frame, whose pixel i spans i to i + 1.
  OrientedBox oriented_box = {};          // The smallest around the object, in the frame or not.
  cv::Matx23f view_to_frame = {};  // Takes (u, v, 1), which run from 0 to 1 over the stored view.
  std::optional<Placement> placement = std::nullopt;
  ObjectProperties properties = {};
};

// The start or the end of a track.
struct TrackEvent {
  enum class Kind { kAppeared, kLeft };

  Kind kind = Kind::kAppeared;
  Timestamp time;
  Detection detection;       // As it was last reported while observed.
  bool interrupted = false;  // It ended with its source or its label, and may still be there.
};

// A place that the search proposed, as verification left it.
struct CandidatePlace {
  std::string label;
  cv::Rect box;
  bool examined = false;  // It got more than a coarse look.
};

// One of the best places for an object, and the step at which it was lost.
struct ExplainedPlace {
  enum class Outcome { kFound, kSearch, kCoarseLook, kIt, kScore, kRival, kCounterExample };

  Outcome outcome = Outcome::kFound;
  Detection detection;  // With the score that it gets after all looks, on its own.
  std::string rival;    // For kRival.
};

struct Answer {
  std::vector<Detection> detections;  // kRecognize: best first.
  std::vector<LabelScore> ranking;    // kClassify: best first.
  bool known = false;                 // kClassify: whether the best label reaches the threshold.
  std::shared_ptr<const Activity> activity = nullptr;    // At one scale, if asked for.
  std::vector<CandidatePlace> candidates = {};           // If asked for.
  std::vector<ExplainedPlace> explained = {};            // If asked for: best first.
  std::vector<TrackEvent> events = {};                   // With tracking: since the frame before.
  std::shared_ptr<const SearchMemory> memory = nullptr;  // If asked for.
};

}  // namespace ventral
