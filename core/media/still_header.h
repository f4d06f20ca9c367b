#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ventral {

enum class StillFormat { kJpeg, kPng, kWebp, kBmp, kTiff, kUnsupported };

struct StillKind {
  StillFormat format;
  std::string_view name;
};

// The kind of still that starts with `bytes`, including well-known ones that cannot be decoded.
std::optional<StillKind> IdentifyStill(std::string_view bytes);

// What a still says about itself ahead of its pixels. The size is 0 where the header is damaged.
struct StillHeader {
  int64_t width = 0;
  int64_t height = 0;
  int orientation = 1;     // As in EXIF, 1 to 8.
  bool rare_tiff = false;  // Tiled or JPEG-compressed, which FFmpeg quietly decodes to black.
};

StillHeader ReadStillHeader(StillFormat format, std::string_view bytes);

// Throws Error unless the size is positive and within kMaxPixels.
void CheckPixelCount(int64_t width, int64_t height);

}  // namespace ventral
