#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/error.h"
#include "core/base/shared_array.h"

namespace ventral {

// The layout of model files and cached features: values as they lie in memory, and lists as a
// 32-bit count followed by their items. A struct takes part by naming its fields, in order, in
//   static void Fields(auto& self, auto& visit) { visit(self.a, self.b); }
static_assert(std::endian::native == std::endian::little);

class ByteWriter {
 public:
  template <typename... T>
  void operator()(const T&... values) {
    (Put(values), ...);
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  template <typename T>
  void Put(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else {
      T::Fields(value, *this);
    }
  }

  template <typename T>
  void Put(const std::vector<T>& values) {
    PutList<T>(values);
  }

  template <typename T>
  void Put(const SharedArray<T>& values) {
    PutList<T>(values);
  }

  template <typename T>
  void PutList(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    Put(static_cast<uint32_t>(values.size()));
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  }

  std::string bytes_;
};

// Throws Error (kDataLoss) when the bytes run out.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <typename... T>
  void operator()(T&... values) {
    (Get(values), ...);
  }

  [[nodiscard]] bool done() const { return rest_.empty(); }

 private:
  template <typename T>
  void Get(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(&value, Take(sizeof(T)), sizeof(T));
    } else {
      T::Fields(value, *this);
    }
  }

  template <typename T>
  void Get(std::vector<T>& values) {
    uint32_t count = 0;
    Get(count);
    const char* source = Take(count * sizeof(T));
    values.resize(count);
    if (count > 0) std::memcpy(values.data(), source, count * sizeof(T));
  }

  template <typename T>
  void Get(SharedArray<T>& values) {
    std::vector<T> items;
    Get(items);
    values = SharedArray<T>(std::move(items));
  }

  const char* Take(size_t size) {
    if (size > rest_.size()) throw Error(Error::Code::kDataLoss, "the data ends early");
    const char* start = rest_.data();
    rest_.remove_prefix(size);
    return start;
  }

  std::string_view rest_;
};

}  // namespace ventral
