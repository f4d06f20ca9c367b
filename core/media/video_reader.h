#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

namespace ventral {

struct VideoFrame {
  cv::Mat bgr;         // In sRGB, upright, with square pixels.
  int index = 0;       // Counts whole frames from 0.
  double seconds = 0;  // Since the first frame.
};

// Reads a video file front to back. Not thread-safe.
class VideoReader {
 public:
  // `on_damaged_frame` is called for each frame that is passed over.
  explicit VideoReader(const std::filesystem::path& path,
                       std::function<void()> on_damaged_frame = nullptr);
  ~VideoReader();

  // The next frame, or nothing at the end. Damaged frames are passed over, as are those
  // that follow up to the next key frame. Throws Error on reaching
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
