#pragma once

#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <vector>

#include "core/recognition/views/view_features.h"

namespace ventral {

// The mean of IT's cells over an object, with their tails.
using ItMean = cv::Vec<float, 2 * kCellNumbers>;

void AddToMean(const Cell& cell, const Cell& tail, size_t count, ItMean& mean);

// Something that an object was taken for. It is never searched for, only weighed against it.
struct CounterExample {
  // `views` are the object's, in gray if this is `colorless`.
  CounterExample(int64_t id, ViewFeatures features, bool colorless,
                 const std::vector<const ViewFeatures*>& views);

  // 0 for the object and 1 for this, along Fisher's discriminant. That leaves out the ways in which
  // the object's own views differ, and so holds for sides that this does not show.
  [[nodiscard]] float Lean(const ItMean& seen) const { return direction.dot(seen - origin); }

  int64_t id;
  ViewFeatures features;
  bool colorless;
  ItMean origin, direction;
};

}  // namespace ventral
