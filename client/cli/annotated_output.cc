#include "client/cli/annotated_output.h"

#include <utility>

#include "core/error.h"
#include "core/media/image.h"

namespace ventral {

namespace fs = std::filesystem;

AnnotatedOutput::AnnotatedOutput(fs::path path, const std::vector<fs::path>& sources,
                                 bool as_folder)
    : path_(std::move(path)), as_folder_(as_folder || fs::is_directory(path_)) {
  for (const fs::path& source : sources) taken_.insert(fs::weakly_canonical(source));
  if (as_folder_) {
    fs::create_directories(path_);
  } else if (taken_.contains(fs::weakly_canonical(path_))) {
    throw Error(Error::Code::kInvalidArgument, "--output would overwrite " + path_.string());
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
    if (taken_.insert(fs::weakly_canonical(file)).second) return file;
  }
}

}  // namespace ventral
