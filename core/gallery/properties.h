#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ventral {

// Of an object's keys and values together. They come back with each of its detections.
inline constexpr size_t kMaxDataBytes = 4096;

// What a user says of an object.
struct ObjectProperties {
  std::optional<float> threshold;    // In place of the default one.
  std::optional<float> size_meters;  // Its longest side.
  std::map<std::string, std::string> data;

  bool operator==(const ObjectProperties&) const = default;
};

// Leaves alone what it neither sets nor clears.
struct PropertyChange {
  ObjectProperties set;
  bool clear_threshold = false;
  bool clear_size = false;
  std::vector<std::string> clear_keys = {};
};

// Throws Error, naming the rule, if the result would break one.
ObjectProperties Changed(ObjectProperties properties, const PropertyChange& change);

}  // namespace ventral
