#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/media/video_reader.h"
#include "ventral/v1/frame.pb.h"

namespace ventral {

// The frames of one still or video, ready to send. A still goes as it is, for the server to decode.
class FrameSource {
 public:
  struct Item {
    int index = 0;
    double seconds = 0;  // Since the first frame.
    v1::Frame frame;
    cv::Mat bgr;  // Empty for a still.
  };

  explicit FrameSource(std::filesystem::path path);

  std::optional<Item> Next();

  // Nothing for a still.
  [[nodiscard]] std::optional<double> frames_per_second() const;

 private:
  std::filesystem::path path_;
  std::optional<VideoReader> video_;
  bool still_sent_ = false;
};

}  // namespace ventral
