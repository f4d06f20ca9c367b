#include "client/cli/frame_source.h"

#include <utility>

#include "core/base/files.h"
#include "core/media/file.h"
#include "core/media/image.h"
#include "core/media/input.h"
#include "proto/cpp/transport.h"

namespace ventral {
namespace {

// A larger picture would not fit a message, so it goes as a JPEG.
constexpr size_t kMaxPictureBytes = kMaxMessageBytes - (1 << 20);

v1::Frame ToFrame(const cv::Mat& bgr) {
  const cv::Mat packed = bgr.isContinuous() ? bgr : bgr.clone();
  v1::Frame frame;
  if (packed.total() * packed.elemSize() >= kMaxPictureBytes) {
    frame.set_image(EncodeJpeg(packed));
    return frame;
  }
  v1::RawImage& raw = *frame.mutable_raw();
  raw.set_width(packed.cols);
  raw.set_height(packed.rows);
  raw.set_encoding("bgr8");
  raw.set_data(packed.data, packed.total() * packed.elemSize());
  return frame;
}

}  // namespace

FrameSource::FrameSource(std::filesystem::path path) : path_(std::move(path)) {
  if (!IsStill(path_)) video_.emplace(path_);
}

std::optional<FrameSource::Item> FrameSource::Next() {
  Item item;
  if (!video_) {
    if (std::exchange(still_sent_, true)) return std::nullopt;
    item.frame.set_image(MediaFileSize(path_) < kMaxPictureBytes
                             ? ReadFile(path_)
                             : EncodeJpeg(ReadImage(path_).Flat()));
    return item;
  }
  const std::optional<VideoFrame> frame = video_->Next();
  if (!frame) return std::nullopt;
  item.index = frame->index;
  item.seconds = frame->seconds;
  item.bgr = frame->bgr;
  item.frame = ToFrame(item.bgr);
  return item;
}

std::optional<double> FrameSource::frames_per_second() const {
  if (!video_) return std::nullopt;
  return video_->frames_per_second();
}

}  // namespace ventral
