#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace ventral {

// Which value stands for a quantile that falls between two.
enum class Between { kLower, kNearer };

// The value that `share` of the values lie below, or 0 if there are none.
template <typename T>
T Quantile(std::vector<T> values, double share, Between between = Between::kLower) {
  if (values.empty()) return {};
  const double rank = share * static_cast<double>(values.size() - 1);
  const auto at = values.begin() + std::lrint(between == Between::kLower ? std::floor(rank) : rank);
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

template <typename T>
T Median(std::vector<T> values) {
  return Quantile(std::move(values), 0.5, Between::kNearer);
}

}  // namespace ventral
