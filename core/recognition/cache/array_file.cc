#include "core/recognition/cache/array_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "core/base/at_exit.h"
#include "core/base/error.h"
#include "core/base/files.h"

namespace ventral {
namespace {

constexpr size_t kAlignment = 64;  // Of each array: a cache line.
// Linux caches a file in the pieces that it was written in, and maps each piece whole.
constexpr size_t kWriteBytes = 64 << 10;

struct Trailer {
  uint64_t arrays;
  int64_t modified;  // Any later write to the file changes its time, however large the file is.
};

[[noreturn]] void RefuseArrayFile() {
  throw Error(Error::Code::kDataLoss, "a file of the index is damaged");
}

}  // namespace

ArrayFile::ArrayFile(int descriptor)
    : closer_(AtExit([descriptor] { close(descriptor); })), descriptor_(descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) RefuseArrayFile();
  size_ = status.st_size;
  if (size_ < sizeof(Trailer) || size_ % sizeof(Extent) != 0) RefuseArrayFile();
  void* start = mmap(nullptr, size_, PROT_READ, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) RefuseArrayFile();
  mapping_ = {static_cast<const char*>(start),
              [start, size = size_](const char* /*same*/) { munmap(start, size); }};
  const auto* trailer = reinterpret_cast<const Trailer*>(mapping_.get() + size_) - 1;
  if (trailer->modified != status.st_mtime || trailer->arrays >= size_ / sizeof(Extent))
    RefuseArrayFile();
  extents_ = {reinterpret_cast<const Extent*>(trailer) - trailer->arrays, trailer->arrays};
}

std::span<const char> ArrayFile::BytesOf(size_t number) const {
  if (number >= extents_.size()) RefuseArrayFile();
  const auto [offset, bytes] = extents_[number];
  if (offset % kAlignment != 0 || offset > size_ || bytes > size_ - offset) RefuseArrayFile();
  return {mapping_.get() + offset, bytes};
}

void ArrayFile::ExpectFewReadsBefore(size_t number) const {
  void* start = const_cast<char*>(mapping_.get());
  const size_t bytes = BytesOf(number).data() - mapping_.get();
  madvise(start, bytes, MADV_RANDOM);
}

void ArrayFile::Release() const {
  madvise(const_cast<char*>(mapping_.get()), size_, MADV_DONTNEED);
}

void ArrayFile::Publish(const std::filesystem::path& path) const {
  const std::string self = "/proc/self/fd/" + std::to_string(descriptor_);
  if (fsync(descriptor_) != 0 ||
      linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    FailOnFile("write", path);
  }
}

ArrayFileWriter::ArrayFileWriter(const std::filesystem::path& folder)
    : folder_(folder), descriptor_(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0400)) {
  if (descriptor_ < 0) FailOnFile("write in", folder_);
  closer_ = AtExit([descriptor = descriptor_] { close(descriptor); });
}

void ArrayFileWriter::StartArray() {
  AppendBytes(std::string(-size() % kAlignment, '\0'));
  extents_.push_back({size(), 0});
}

void ArrayFileWriter::AppendBytes(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t count = std::min(bytes.size(), kWriteBytes - pending_.size());
    pending_.append(bytes.substr(0, count));
    bytes.remove_prefix(count);
    if (pending_.size() == kWriteBytes) Flush();
  }
}

void ArrayFileWriter::Flush() {
  for (std::string_view rest = pending_; !rest.empty();) {
    const ssize_t written = write(descriptor_, rest.data(), rest.size());
    if (written < 0) FailOnFile("write in", folder_);
    rest.remove_prefix(written);
  }
  flushed_ += pending_.size();
  pending_.clear();
}

std::unique_ptr<const ArrayFile> ArrayFileWriter::Finish() {
  const std::vector<ArrayFile::Extent> extents = extents_;
  const Trailer trailer{extents.size(), std::time(nullptr) - 1};
  Add(std::span(extents));
  Append(std::span(&trailer, 1));
  Flush();
  const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {trailer.modified, 0}}};
  if (futimens(descriptor_, times.data()) != 0) FailOnFile("write in", folder_);
  return std::make_unique<const ArrayFile>(fcntl(descriptor_, F_DUPFD_CLOEXEC, 0));
}

}  // namespace ventral
