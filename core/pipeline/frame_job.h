#pragma once

#include <bit>
#include <chrono>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string_view>
#include <variant>

#include "core/base/error.h"
#include "core/recognition/index.h"
#include "core/recognition/query.h"

namespace ventral {

struct EncodedPicture {
  std::string_view bytes;
  std::string_view bayer_encoding = {};  // Set if the picture is a mosaic.
};

// Laid out as in ROS's sensor_msgs/Image.
struct RawPicture {
  std::string_view data;
  int width = 0;
  int height = 0;
  int step = 0;
  std::string_view encoding;
  std::endian byte_order = std::endian::little;
};

// The third is BGR.
using FramePicture = std::variant<EncodedPicture, RawPicture, cv::Mat>;

inline constexpr int kFrameJpegQuality = 85;  // For frames that are sent back.

struct StageTimes {
  using Milliseconds = std::chrono::duration<float, std::milli>;
  Milliseconds queue{}, decode{}, v1{}, v2{}, v4{}, recognize{};
};

struct FrameResult {
  std::optional<Error> error;  // If set, the rest is incomplete.
  Answer answer;
  std::string jpeg;  // The upright frame, if asked for.
  cv::Size size;     // Of the upright frame.
  uint64_t gallery_version = 0;
  uint64_t dropped = 0;  // By its FrameStream, before this frame.
  StageTimes times;
};

// One frame's trip through the pipeline. The callbacks run on the pipeline's threads: they must
// not block or throw.
// NOLINTNEXTLINE(bugprone-exception-escape): cv::Mat does not promise that a move cannot throw.
struct FrameJob {
  FramePicture picture;  // Its bytes must last until `reply`.
  Query query;
  std::shared_ptr<const Index> index;
  std::function<bool()> abandoned;              // Optional. Asked before each stage.
  std::function<void(FrameResult)> reply;       // Called exactly once.
  std::optional<Error> refusal = std::nullopt;  // Known beforehand, and to be told in its turn.
  std::variant<std::monostate, EncodedPicture, RawPicture> depth = {};  // As `picture` lasts.
  bool include_frame = false;
  std::chrono::steady_clock::time_point arrival = std::chrono::steady_clock::now();
};

}  // namespace ventral
