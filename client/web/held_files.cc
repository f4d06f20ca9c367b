#include "client/web/held_files.h"

#include <algorithm>

#include "core/media/image.h"
#include "core/media/input.h"

namespace ventral {
namespace {

// Each is a descriptor, and a process usually has 1,024.
constexpr size_t kMostFiles = 600;
constexpr uintmax_t kMostBytes = uintmax_t{2} << 30U;

}  // namespace

HeldFile::Picture HeldFile::Read(int frame) {
  return ByName([&]() -> Picture {
    if (IsStill(file_.path())) return {EncodeJpeg(ReadImage(file_.path()).Flat())};
    const std::scoped_lock lock(mutex_);
    for (bool over = !video_ || frame < next_;; over = true, frame = 0) {
      if (over) {
        next_ = 0;
        video_.emplace(file_.path());
      }
      while (next_ < frame && video_->Skip()) ++next_;
      if (const std::optional<VideoFrame> read = next_ == frame ? video_->Next() : std::nullopt)
        return {EncodeJpeg(read->bgr), next_++, video_->frames_per_second()};
    }
  });
}

int HeldFile::CountFrames() {
  if (IsStill(file_.path())) return 1;
  return ByName([&] {
    int count = 0;
    for (VideoReader video(file_.path()); video.Skip();) ++count;
    return count;
  });
}

void HeldFiles::Add(const std::string& id, std::shared_ptr<HeldFile> file) {
  const std::scoped_lock lock(mutex_);
  files_.emplace_front(id, std::move(file));
  size_t count = 0;
  uintmax_t bytes = 0;
  files_.remove_if([&](const auto& entry) {
    bytes += std::filesystem::file_size(entry.second->file().path());
    return ++count > kMostFiles || bytes > kMostBytes;
  });
}

std::shared_ptr<HeldFile> HeldFiles::Find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(files_, id, &decltype(files_)::value_type::first);
  if (found == files_.end())
    throw Error(Error::Code::kNotFound, "ventral web no longer has the file");
  files_.splice(files_.begin(), files_, found);
  return found->second;
}

}  // namespace ventral
