#include "client/cli/frame_source.h"

#include <utility>

#include "client/terminal.h"
#include "core/media/input.h"

namespace ventral {

FrameSource::FrameSource(std::filesystem::path path) : path_(std::move(path)) {
  if (!IsStill(path_)) video_.emplace(path_);
}

std::optional<FrameSource::Item> FrameSource::Next() {
  Item item;
  if (!video_) {
    if (std::exchange(still_sent_, true)) return std::nullopt;
    item.frame.set_image(ReadFile(path_));
    return item;
  }
  const std::optional<VideoFrame> frame = video_->Next();
  if (!frame) return std::nullopt;
  item.index = frame->index;
  item.bgr = frame->bgr.isContinuous() ? frame->bgr : frame->bgr.clone();
  v1::RawImage& raw = *item.frame.mutable_raw();
  raw.set_width(item.bgr.cols);
  raw.set_height(item.bgr.rows);
  raw.set_encoding("bgr8");
  raw.set_data(item.bgr.data, item.bgr.total() * item.bgr.elemSize());
  return item;
}

std::optional<double> FrameSource::frames_per_second() const {
  if (!video_) return std::nullopt;
  return video_->frames_per_second();
}

}  // namespace ventral
