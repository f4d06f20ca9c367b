#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace ventral {

// Items sorted by a small number in linear time. Those with the same number keep their order.
template <typename T>
class Buckets {
 public:
  // Each key(item) is below `count`.
  Buckets(std::span<const T> items, size_t count, const auto& key)
      : starts_(count + 2), items_(items.size()) {
    for (const T& item : items) ++starts_[key(item) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const T& item : items) items_[starts_[key(item) + 1]++] = item;
  }

  [[nodiscard]] std::span<const T> all() const { return items_; }

  [[nodiscard]] std::span<const T> operator[](size_t key) const {
    return all().subspan(starts_[key], starts_[key + 1] - starts_[key]);
  }

 private:
  std::vector<int> starts_;
  std::vector<T> items_;
};

}  // namespace ventral
