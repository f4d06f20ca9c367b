#pragma once

#include <string>

#include "core/media/video/video_decoder.h"

namespace ventral::ffmpeg {

// OpenInput for a V4L2 device, in the format that it is set to. Its wait cannot be interrupted, so
// a read gives EAGAIN until there is a frame. Private to this folder.
int OpenDevice(const std::string& path, Input& input);

}  // namespace ventral::ffmpeg
