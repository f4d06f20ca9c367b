#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/base/unnamed_file.h"
#include "core/media/video_reader.h"

namespace ventral {

// A file that the page has handed over, to be shown, taught from or imported. Thread-safe.
class HeldFile {
 public:
  struct Picture {
    std::string jpeg;
    int frame = 0;
    double frames_per_second = 0;  // 0 for a still.
  };

  explicit HeldFile(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const UnnamedFile& file() const { return file_; }

  // Upright, at its own size, and numbered as an enrollment numbers it. Past the end it starts
  // over.
  Picture Read(int frame);
  int CountFrames();

  // Runs `work`, and has its errors call the file by its name.
  auto ByName(const auto& work) const {
    try {
      return work();
    } catch (const Error& error) {
      std::string cause = error.what();
      if (const size_t at = cause.find(file_.path()); at != std::string::npos)
        cause.replace(at, file_.path().size(), name_);
      throw Error(error.code(), cause);
    }
  }

 private:
  std::string name_;
  UnnamedFile file_;
  std::mutex mutex_;
  std::optional<VideoReader> video_;
  int next_ = 0;  // Of `video_`.
};

// By the ids that the page gives them. Pages do not say when they go, so those that were not asked
// for the longest make room. Thread-safe.
class HeldFiles {
 public:
  void Add(const std::string& id, std::shared_ptr<HeldFile> file);
  // Throws Error (kNotFound).
  std::shared_ptr<HeldFile> Find(const std::string& id);

 private:
  std::mutex mutex_;
  std::list<std::pair<std::string, std::shared_ptr<HeldFile>>> files_;
};

}  // namespace ventral
