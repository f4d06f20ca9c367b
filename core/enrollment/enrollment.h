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

// Where the object is in one frame: around it, on it, or both.
struct Hint {
  int frame = 0;
  std::optional<cv::Rect> box = std::nullopt;
  std::optional<cv::Point> point = std::nullopt;
  cv::Mat mask = {};  // With a box: the object exactly, stretched over it. CV_8UC1, 255 on it.
};

// Of one input. Each marked frame is held, and read by the network.
inline constexpr size_t kMaxHints = 128;

// A video, a still or a folder of them, showing one object.
struct EnrollmentInput {
  std::filesystem::path path;
  std::optional<cv::Rect> box;      // Around the object in each still, or in a video's first frame.
  bool skip_if_unreadable = false;  // With advice. A folder's files always are.
  std::vector<Hint> hints = {};     // Like the box, a folder's hold for each of its files.
};

#ifndef VENTRAL_DINOV2  // find_package(ventral) sets it.
#define VENTRAL_DINOV2 ""
#endif

struct EnrollmentOptions {
  int max_views = 36;  // More views cost memory and search time in proportion.
  std::function<void(std::string_view stage, double fraction)> progress;
  bool stills_as_video = false;  // Stills in a row are the frames of one video.
  // The folder that holds facebook/dinov2-small. The default is the installation's.
  std::filesystem::path dinov2 = VENTRAL_DINOV2;
};

struct ChosenView {
  // A small picture of a whole frame.
  struct Scene {
    cv::Mat bgr;
    cv::Rect box;  // The view's, in it.
  };

  CutOut cut_out;                     // At most kMaxViewSide long.
  std::optional<float> turn_degrees;  // Its place in the turn, where the video shows a whole one.
  std::filesystem::path source;
  int frame = 0;
  cv::Rect box;  // Where it was cut from, in the upright frame.
  Scene scene;
  bool from_video = false;
  bool vouched = false;   // A hint or an alpha channel said where it is.
  bool doubtful = false;  // For the caller to set, and the contact sheet to show.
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

// The views side by side, outlined and numbered from 1, for a person to check.
cv::Mat DrawContactSheet(const std::vector<ChosenView>& views);
// One of them, larger.
cv::Mat DrawView(const ChosenView& view);

}  // namespace ventral
