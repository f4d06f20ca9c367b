#pragma once

#include <string>

#include "core/base/text.h"
#include "ventral/v1/camera.pb.h"

namespace ventral {

inline const char* StateName(v1::CameraState state) {
  switch (state) {
    case v1::CAMERA_STATE_STREAMING:
      return "streaming";
    case v1::CAMERA_STATE_STALLED:
      return "stalled";
    case v1::CAMERA_STATE_RETRYING:
      return "retrying";
    default:
      return "connecting";
  }
}

// "door: retrying (the camera does not answer)".
inline std::string Describe(const v1::CameraStatus& camera) {
  return Printable(camera.name() + ": " + StateName(camera.state()) +
                   (camera.error().empty() ? "" : " (" + camera.error() + ")"));
}

}  // namespace ventral
