#include "core/gallery/properties.h"

#include "core/base/error.h"

namespace ventral {

ObjectProperties Changed(ObjectProperties properties, const PropertyChange& change) {
  constexpr float kSmallestMeters = 0.001F;
  constexpr float kLargestMeters = 20;  // More is a size in other units.
  if (change.clear_threshold) properties.threshold.reset();
  if (change.clear_size) properties.size_meters.reset();
  for (const std::string& key : change.clear_keys) properties.data.erase(key);
  if (change.set.threshold) properties.threshold = change.set.threshold;
  if (change.set.size_meters) properties.size_meters = change.set.size_meters;
  for (const auto& [key, value] : change.set.data) properties.data[key] = value;

  const float threshold = properties.threshold.value_or(0);
  Require(threshold >= 0 && threshold <= 1, "an object's threshold must be from 0 to 1");
  const float size = properties.size_meters.value_or(1);
  Require(size >= kSmallestMeters && size <= kLargestMeters,
          "an object's size is in meters, and must be from 0.001 to 20");
  size_t bytes = 0;
  for (const auto& [key, value] : properties.data) {
    Require(!key.empty(), "a key of an object's data cannot be empty");
    Require((key + value).find('\0') == std::string::npos, "an object's data cannot hold a NUL");
    bytes += key.size() + value.size();
  }
  if (bytes > kMaxDataBytes) {
    throw Error(
        Error::Code::kResourceExhausted,
        "an object's keys and values can have " + std::to_string(kMaxDataBytes) + " bytes in all");
  }
  return properties;
}

}  // namespace ventral
