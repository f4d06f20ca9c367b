#pragma once

#include "core/media/camera.h"

namespace ventral {

// OpenCamera for any kind but a file.
std::unique_ptr<Camera> OpenLiveCamera(CameraKind kind, const std::string& source,
                                       const std::stop_token& stop, const CameraOptions& options);

}  // namespace ventral
