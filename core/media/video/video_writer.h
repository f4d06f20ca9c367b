#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>

namespace ventral {

// Writes a video in the container that the path's extension names. Not thread-safe.
class VideoWriter {
 public:
  VideoWriter(const std::filesystem::path& path, cv::Size size, double frames_per_second);
  ~VideoWriter();

  void Write(const cv::Mat& bgr);

  // Completes the file, which is not playable before.
  void Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ventral
