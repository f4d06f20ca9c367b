#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/error.h"

namespace ventral {

// A private file in the temporary folder that loses its name at once, so that no crash can leave
// its content behind.
class UnnamedFile {
 public:
  // Not O_TMPFILE, which network file systems and some container sandboxes lack.
  UnnamedFile() {
    std::string name = std::filesystem::temp_directory_path() / "ventral-XXXXXX";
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
    throw Error(Error::Code::kResourceExhausted,
                "the server's temporary folder cannot hold the upload: " +
                    std::system_category().message(errno));
  }

  int descriptor_;
};

}  // namespace ventral
