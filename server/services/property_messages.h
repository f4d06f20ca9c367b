#pragma once

#include "core/gallery/properties.h"
#include "ventral/v1/frame.pb.h"

namespace ventral {

inline v1::ObjectProperties ToMessage(const ObjectProperties& properties) {
  v1::ObjectProperties message;
  if (properties.threshold) message.set_threshold(*properties.threshold);
  if (properties.size_meters) message.set_size_meters(*properties.size_meters);
  message.mutable_data()->insert(properties.data.begin(), properties.data.end());
  return message;
}

inline ObjectProperties ToProperties(const v1::ObjectProperties& message) {
  return {message.has_threshold() ? std::optional(message.threshold()) : std::nullopt,
          message.has_size_meters() ? std::optional(message.size_meters()) : std::nullopt,
          {message.data().begin(), message.data().end()}};
}

}  // namespace ventral
