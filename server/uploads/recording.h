#pragma once

#include <functional>

#include "server/cameras/cameras.h"
#include "server/uploads/spool.h"
#include "ventral/v1/gallery.pb.h"

namespace ventral {

// Adds the next seconds of a camera to an upload, as one video. Throws Error if the camera fails
// meanwhile, or once `on_progress`, which takes the share that is done, returns false.
void Record(const v1::CameraRecording& recording, Cameras& cameras, Spool& spool,
            const std::function<bool(float)>& on_progress);

}  // namespace ventral
