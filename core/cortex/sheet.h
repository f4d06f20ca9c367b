#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

namespace ventral {

// Memory that starts a cache line, and is not filled in beforehand.
template <typename T>
struct BlankAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  static T* allocate(size_t count) {
    return static_cast<T*>(operator new(count * sizeof(T), kLine));
  }
  static void deallocate(T* memory, size_t /*count*/) { operator delete(memory, kLine); }
  static void construct(T* /*value*/) {}

  bool operator==(const BlankAllocator&) const = default;
};

template <typename T>
using Buffer = std::vector<T, BlankAllocator<T>>;

// A grid of columns of neurons, one value a neuron. Row-major, with a column's neurons adjacent.
// A border of zeros one column wide surrounds it, so x and y may run from -1 to width and height.
template <typename T>
class Sheet {
 public:
  Sheet() = default;
  // Only the border is set.
  Sheet(int width, int height, int neurons)
      : width_(width),
        height_(height),
        neurons_(neurons),
        values_(static_cast<size_t>(width + 2) * (height + 2) * neurons) {
    std::fill(At(-1, -1), At(0, 0), T{});
    for (int y = 0; y < height; ++y) std::fill(At(width, y), At(0, y + 1), T{});
    std::fill(At(0, height), At(width + 1, height), T{});
  }

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] int neurons() const { return neurons_; }

  [[nodiscard]] T* At(int x, int y) { return values_.data() + Offset(x, y); }
  [[nodiscard]] const T* At(int x, int y) const { return values_.data() + Offset(x, y); }

 private:
  [[nodiscard]] size_t Offset(int x, int y) const {
    return (static_cast<size_t>(y + 1) * (width_ + 2) + x + 1) * neurons_;
  }

  int width_ = 0;
  int height_ = 0;
  int neurons_ = 0;
  Buffer<T> values_;
};

}  // namespace ventral
