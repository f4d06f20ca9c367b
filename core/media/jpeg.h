#pragma once

#include <string_view>

#include "core/media/image.h"

namespace ventral {

// The pixels as stored, before any EXIF orientation. DecodeImage explains `enough_side`.
Image DecodeJpeg(std::string_view bytes, int enough_side);

}  // namespace ventral
