#pragma once

#include <filesystem>
#include <functional>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/geometry/cut_out.h"

namespace ventral {

// A video, a still or a folder of them, showing one object.
struct EnrollmentInput {
  std::filesystem::path path;
  std::optional<cv::Rect> box;      // Around the object in each still, or in a video's first frame.
  bool skip_if_unreadable = false;  // With advice. A folder's files always are.
};

struct EnrollmentOptions {
  int max_views = 36;  // More views cost memory and search time in proportion.
  std::function<void(std::string_view stage, double fraction)> progress;
};

struct ChosenView {
  CutOut cut_out;                     // At most kMaxViewSide long.
  std::optional<float> turn_degrees;  // Its place in the turn, where the video shows a whole one.
  std::filesystem::path source;
  int frame = 0;
  cv::Rect box;  // Where it was cut from, in the upright frame.
};

struct Enrollment {
  std::vector<ChosenView> views;
  int frames_read = 0;
  std::optional<float> turn_seen_degrees;  // How much of a turn was seen, where that can be told.
  std::vector<std::string> advice;         // Sentences for the user.
};

// Finds the object in the inputs and keeps distinct, sharp views of it. Throws Error, with advice,
// when an input cannot be read or shows no object.
Enrollment CutOutViews(const std::vector<EnrollmentInput>& inputs,
                       const EnrollmentOptions& options = {});

// The views side by side with their backgrounds dimmed, for a person to check.
cv::Mat DrawContactSheet(const std::vector<ChosenView>& views);

}  // namespace ventral
