#include "client/cli/output/annotated_output.h"

#include <algorithm>
#include <utility>

#include "core/base/files.h"
#include "core/media/image.h"

namespace ventral {

namespace fs = std::filesystem;

AnnotatedOutput::AnnotatedOutput(fs::path path, const std::vector<fs::path>& sources,
                                 bool as_folder)
    : path_(std::move(path)), as_folder_(as_folder || fs::is_directory(path_)), sources_(sources) {
  if (as_folder_) {
    fs::create_directories(path_);
  } else {
    RefuseToOverwrite("--output", path_, sources);
  }
}

void AnnotatedOutput::WriteStill(const fs::path& source, const cv::Mat& bgr) {
  WriteImage(ClaimFile(source, ".jpg"), bgr);
}

void AnnotatedOutput::WriteVideoFrame(const fs::path& source, int index, double frames_per_second,
                                      const cv::Mat& bgr) {
  if (index == 0 || !video_) {
    Finish();
    video_ =
        std::make_unique<VideoWriter>(ClaimFile(source, ".mp4"), bgr.size(), frames_per_second);
  }
  video_->Write(bgr);
}

void AnnotatedOutput::Finish() {
  if (const auto video = std::move(video_)) video->Finish();
}

// Sources from different folders can share a name.
fs::path AnnotatedOutput::ClaimFile(const fs::path& source, const char* extension) {
  if (!as_folder_) return path_;
  for (int copy = 1;; ++copy) {
    const std::string suffix = copy > 1 ? "-" + std::to_string(copy) : "";
    fs::path file = path_ / (source.stem().string() + ".annotated" + suffix + extension);
    const auto is_it = [&](const fs::path& other) { return IsSameFile(file, other); };
    if (written_.insert(file).second && !(fs::exists(file) && std::ranges::any_of(sources_, is_it)))
      return file;
  }
}

}  // namespace ventral
