#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ventral {

struct Activity;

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
  float threshold = kDefaultThreshold;  // From 0 to 1.
  std::optional<cv::Rect> region;       // Look only in the part of it that lies in the frame.
  // Longest side of the smallest object to search for; a fifth of the searched part's shorter side
  // if unset. Halving it makes the search about four times as costly.
  std::optional<int> min_size;
  // Report only these, or all if empty. The others still compete, so a look-alike is not misnamed.
  std::vector<std::string> labels;
  bool activity = false;    // Also return what the areas did, for display.
  bool candidates = false;  // Also return every place that was considered, to explain a miss.
};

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

struct Detection {
  std::string label;
  float score = 0;  // Estimated probability that this object is in this box.
  cv::Rect box;
  int64_t view_id = 0;                  // The stored view that matched.
  std::optional<float> turn_degrees;    // That view's place in the turn.
  float tilt_degrees = 0;               // Clockwise from that view, from -180 to 180.
  std::optional<LabelScore> runner_up;  // The next best label for the same place.
  std::optional<Track> track = std::nullopt;
};

// A place that the search proposed, as verification left it.
struct CandidatePlace {
  std::string label;
  cv::Rect box;
  bool examined = false;  // It got more than a coarse look.
};

struct Answer {
  std::vector<Detection> detections;  // kRecognize: best first.
  std::vector<LabelScore> ranking;    // kClassify: best first.
  bool known = false;                 // kClassify: whether the best label reaches the threshold.
  std::shared_ptr<const Activity> activity = nullptr;  // At one scale, if asked for.
  std::vector<CandidatePlace> candidates = {};         // If asked for.
};

}  // namespace ventral
