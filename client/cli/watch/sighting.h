#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <stop_token>
#include <string>

#include "ventral/v1/camera.pb.h"

namespace ventral {

// One step of what `watch` follows: a result, or news of why there is none.
struct Sighting {
  v1::CameraResult result;  // The frame's id is its number.
  uint64_t dropped = 0;
  cv::Mat bgr;         // If pictures were asked for.
  std::string notice;  // If not empty, all above is.
  google::protobuf::RepeatedPtrField<v1::Event> events = {};
};

// Hands over sightings until there are no more or a stop is requested. Throws Error on a failure.
using Sightings = std::function<void(const std::stop_token&, const std::function<void(Sighting)>&)>;

}  // namespace ventral
