#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/shared_array.h"

// A file of arrays as they lie in memory, which is written once and then mapped. It ends with the
// arrays' extents, their count, and the modification time that the file was given.
namespace ventral {

// Stays usable when its name is removed. Thread-safe.
class ArrayFile {
 public:
  struct Extent {
    uint64_t offset, bytes;
  };

  // Takes over the descriptor. Throws Error if the file was changed since it was written.
  explicit ArrayFile(int descriptor);
  ArrayFile(const ArrayFile&) = delete;
  ArrayFile& operator=(const ArrayFile&) = delete;

  // Throws Error if there is no such array.
  template <typename T>
  [[nodiscard]] SharedArray<T> Array(size_t number) const {
    const std::span bytes = BytesOf(number);
    return {{reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)}, mapping_};
  }

  // Says that of the arrays before this one only small parts are read, so that only those are
  // brought into memory.
  void ExpectFewReadsBefore(size_t number) const;

  // Gives back the memory that reading took. The arrays stay valid, and are read again as needed.
  void Release() const;

  // Makes a written file durable, and only then gives it a name.
  void Publish(const std::filesystem::path& path) const;

 private:
  [[nodiscard]] std::span<const char> BytesOf(size_t number) const;

  std::shared_ptr<void> closer_;
  int descriptor_;
  size_t size_ = 0;
  std::shared_ptr<const char> mapping_;
  std::span<const Extent> extents_;
};

// Its file has no name, so no crash leaves it behind. Throws Error when the disk refuses.
class ArrayFileWriter {
 public:
  explicit ArrayFileWriter(const std::filesystem::path& folder);

  void StartArray();

  template <typename T>
  void Append(std::span<const T> items) {
    AppendBytes({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
    extents_.back().bytes += items.size_bytes();
  }

  template <typename T>
  void Add(std::span<const T> items) {
    StartArray();
    Append(items);
  }

  [[nodiscard]] uint64_t size() const { return flushed_ + pending_.size(); }

  std::unique_ptr<const ArrayFile> Finish();

 private:
  void AppendBytes(std::string_view bytes);
  void Flush();

  std::filesystem::path folder_;
  int descriptor_;
  std::shared_ptr<void> closer_;
  uint64_t flushed_ = 0;
  std::string pending_;
  std::vector<ArrayFile::Extent> extents_;
};

}  // namespace ventral
