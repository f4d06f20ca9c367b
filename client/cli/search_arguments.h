#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/terminal/terminal.h"
#include "proto/cpp/intrinsics.h"
#include "ventral/v1/recognition.pb.h"

namespace ventral {

// The flags that become a request's SearchOptions, and its frame's intrinsics.
struct SearchArguments {
  std::optional<float> threshold;
  std::optional<std::string> region;
  std::optional<int> min_size;
  std::vector<std::string> labels;
  std::optional<std::string> intrinsics;

  [[nodiscard]] v1::SearchOptions ToOptions() const {
    v1::SearchOptions options;
    if (threshold) options.set_threshold(*threshold);
    if (region) *options.mutable_region() = ParseBox(*region);
    if (min_size) options.set_min_size(*min_size);
    for (const std::string& label : labels) options.add_labels(label);
    return options;
  }

  void AddIntrinsics(v1::Frame& frame) const {
    if (intrinsics) *frame.mutable_intrinsics() = ParseIntrinsics(*intrinsics);
  }
};

}  // namespace ventral
