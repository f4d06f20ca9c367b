#pragma once

#include <filesystem>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "core/enrollment/segment/picture.h"

namespace ventral {

// Frames at even steps through a video, from its first. Takes the same memory for any video.
struct Footage {
  Pictures pictures;
  std::vector<std::string> jpegs;  // The same frames in more detail, to cut the views from.
  int step = 1;                    // Picture i is frame i * step.
  int frames_read = 0;
  cv::Size frame_size;
};

Footage SampleVideo(const std::filesystem::path& path, const std::function<void(double)>& progress);

}  // namespace ventral
