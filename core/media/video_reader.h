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

  // The next frame, or nothing at the end. Damaged frames are passed over. Throws Error on reaching
  // the end of a file that is cut off or has no good frame.
  std::optional<VideoFrame> Next();

  // Like Next, but saves the cost of converting the frame. False at the end.
  bool Skip();

  // How much of the file has been read, from 0 to 1.
  [[nodiscard]] double progress() const;

  [[nodiscard]] double frames_per_second() const;

  // Its length by its header, or 0 if that does not say.
  [[nodiscard]] double stated_seconds() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ventral
