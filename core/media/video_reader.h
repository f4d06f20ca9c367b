#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

namespace ventral {

struct VideoFrame {
  cv::Mat bgr;         // Upright, with square pixels.
  int index = 0;       // Counts decoded frames from 0.
  double seconds = 0;  // Since the first frame.
};

// Reads a video file front to back. Not thread-safe.
class VideoReader {
 public:
  explicit VideoReader(const std::filesystem::path& path);
  ~VideoReader();

  // The next frame, or nothing at the end.
  std::optional<VideoFrame> Next();

  [[nodiscard]] double frames_per_second() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ventral
