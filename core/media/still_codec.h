#pragma once

#include <string_view>

#include "core/media/image.h"
#include "core/media/still_header.h"

namespace ventral {

// Decodes a PNG, WebP, BMP or TIFF to its pixels as stored, before any EXIF orientation.
Image DecodeWithFfmpeg(const StillKind& kind, std::string_view bytes);

}  // namespace ventral
