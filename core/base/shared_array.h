#pragma once

#include <memory>
#include <span>
#include <vector>

namespace ventral {

// Items that never change, and that copies share. They may lie in a mapped file.
template <typename T>
class SharedArray : public std::span<const T> {
 public:
  SharedArray() = default;

  template <typename Allocator>
  explicit SharedArray(std::vector<T, Allocator> items)
      : SharedArray(std::make_shared<const std::vector<T, Allocator>>(std::move(items))) {}

  // `owner` keeps the items alive.
  SharedArray(std::span<const T> items, std::shared_ptr<const void> owner)
      : std::span<const T>(items), owner_(std::move(owner)) {}

  [[nodiscard]] SharedArray Part(size_t first, size_t count) const {
    return {this->subspan(first, count), owner_};
  }

 private:
  template <typename Vector>
  explicit SharedArray(const std::shared_ptr<const Vector>& items) : SharedArray(*items, items) {}

  std::shared_ptr<const void> owner_;
};

}  // namespace ventral
