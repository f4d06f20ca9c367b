#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace ventral {

// A private file in the temporary folder that no crash can leave behind.
class UnnamedFile {
 public:
  UnnamedFile() {
    const std::filesystem::path folder = std::filesystem::temp_directory_path();
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (descriptor_ >= 0) return;
    // Network file systems and some container sandboxes lack that. There it has a name for a
    // moment.
    std::string name = folder / "ventral-XXXXXX";
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) Fail();
    unlink(name.c_str());
  }
  UnnamedFile(const UnnamedFile&) = delete;
  UnnamedFile& operator=(const UnnamedFile&) = delete;
  ~UnnamedFile() { close(descriptor_); }

  void Append(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      if (written < 0) Fail();
      bytes.remove_prefix(written);
    }
  }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  // By which this process can open it again.
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  [[noreturn]] static void Fail() {
    throw Error(Error::Code::kResourceExhausted, "the temporary folder cannot hold the upload: " +
                                                     std::system_category().message(errno));
  }

  int descriptor_;
};

}  // namespace ventral
