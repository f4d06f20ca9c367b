#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <set>
#include <vector>

#include "core/media/video/video_writer.h"

namespace ventral {

// Where --output's frames go: the file that it names, or for several sources a folder with a JPEG
// or an MP4 for each. Never writes over a source.
class AnnotatedOutput {
 public:
  AnnotatedOutput(std::filesystem::path path, const std::vector<std::filesystem::path>& sources,
                  bool as_folder);

  void WriteStill(const std::filesystem::path& source, const cv::Mat& bgr);

  // The first frame of a video completes the one before it.
  void WriteVideoFrame(const std::filesystem::path& source, int index, double frames_per_second,
                       const cv::Mat& bgr);
  void Finish();

 private:
  std::filesystem::path ClaimFile(const std::filesystem::path& source, const char* extension);

  std::filesystem::path path_;
  bool as_folder_;
  std::vector<std::filesystem::path> sources_;
  std::set<std::filesystem::path> written_;
  std::unique_ptr<VideoWriter> video_;
};

}  // namespace ventral
