#include "core/enrollment/footage.h"

#include <opencv2/imgproc.hpp>

#include "core/media/image.h"
#include "core/media/video_reader.h"

namespace ventral {
namespace {

// At least half of these remain, which is about two for each view of a full turn.
constexpr size_t kMaxSampledFrames = 128;

// An object that spans a fifth of the frame still gets a view of full size.
constexpr int kDetailSide = 1280;
constexpr int kDetailQuality = 96;

template <typename T>
void KeepEveryOther(std::vector<T>& items) {
  for (size_t i = 1; 2 * i < items.size(); ++i) items[i] = std::move(items[2 * i]);
  items.resize((items.size() + 1) / 2);
}

}  // namespace

// A video's stated length cannot be trusted, so the step doubles whenever the sample is full.
Footage SampleVideo(const std::filesystem::path& path,
                    const std::function<void(double)>& progress) {
  VideoReader reader(path);
  Footage footage;
  for (;; ++footage.frames_read) {
    if (footage.frames_read % footage.step != 0) {
      if (!reader.Skip()) return footage;
      continue;
    }
    std::optional<VideoFrame> frame = reader.Next();
    if (!frame) return footage;
    if (footage.pictures.empty()) footage.frame_size = frame->bgr.size();
    // A browser's recording can change size midway.
    if (frame->bgr.size() != footage.frame_size) {
      cv::resize(frame->bgr, frame->bgr, footage.frame_size);
    }
    const cv::Mat detail = FitWithin(frame->bgr, kDetailSide);
    footage.jpegs.push_back(EncodeJpeg(detail, kDetailQuality));
    footage.pictures.push_back(FitWithin(detail, kWorkSide));
    if (footage.pictures.size() > kMaxSampledFrames) {
      KeepEveryOther(footage.pictures);
      KeepEveryOther(footage.jpegs);
      footage.step *= 2;
    }
    progress(reader.progress());
  }
}

}  // namespace ventral
