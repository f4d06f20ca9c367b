#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace ventral {

// Trained weights, ready to run. Immutable and thread-safe.
class Model {
 public:
  // Throws Error for a file that is missing, damaged, foreign or newer than this program.
  static std::shared_ptr<const Model> Load(const std::filesystem::path& path);

  // The file's checksum in hex. Cached view features are keyed by it.
  [[nodiscard]] const std::string& hash() const;
  [[nodiscard]] std::string preset() const;
};

}  // namespace ventral
