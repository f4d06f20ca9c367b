#pragma once

#include <cstddef>
#include <vector>

namespace ventral {

// A grid of columns of neurons, one value a neuron. Row-major, with a column's neurons adjacent.
// A border of zeros one column wide surrounds it, so x and y may run from -1 to width and height.
template <typename T>
class Sheet {
 public:
  Sheet() = default;
  Sheet(int width, int height, int neurons)
      : width_(width),
        height_(height),
        neurons_(neurons),
        values_(static_cast<size_t>(width + 2) * (height + 2) * neurons) {}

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
  std::vector<T> values_;
};

}  // namespace ventral
