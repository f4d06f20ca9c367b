#pragma once

// The kinds of still, and the decoder of each. Private to core/media.

#include <cstdint>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace ventral {

// A still as its file holds it.
struct StoredStill {
  cv::Mat pixels;       // 8-bit BGR; or four inverted inks, as in a CMYK JPEG.
  cv::Mat alpha;        // 8-bit and not premultiplied, or empty.
  cv::Size full_size;   // Which `pixels` has unless it was reduced.
  std::string profile;  // ICC, or empty for sRGB.
  int orientation = 1;  // As in EXIF, 1 to 8.
};

// A decoder calls this with the size in the header, before it makes room for any pixels. It throws
// to refuse the picture, and else returns how long a side is enough, or 0 for all of it.
using SizeGate = std::function<int(int64_t width, int64_t height)>;

// Each throws Error for bytes that are damaged or cut off.
StoredStill DecodeBmp(std::string_view bytes, const SizeGate& gate);
StoredStill DecodeHeif(std::string_view bytes, const SizeGate& gate);
StoredStill DecodeJpeg(std::string_view bytes, const SizeGate& gate);
StoredStill DecodePng(std::string_view bytes, const SizeGate& gate);
StoredStill DecodeTiff(std::string_view bytes, const SizeGate& gate);
StoredStill DecodeWebp(std::string_view bytes, const SizeGate& gate);

struct StillFormat {
  std::string_view name;
  decltype(&DecodeJpeg) decode;  // Null for a well-known format that cannot be read.
  bool is_photo;                 // Such a file in a folder is an input, whatever its name.
};

// By the first 16 bytes. Null for anything but a still.
const StillFormat* IdentifyStill(std::string_view bytes);

Error UnreadableStill(const std::string& cause);
Error UnsupportedStill(std::string_view name);
Error DamagedStill(std::string_view name, std::string_view cause);

// Fills `pixels` and `alpha` from BGR or BGRA.
StoredStill SplitAlpha(const cv::Mat& pixels);

// The orientation in an EXIF block, with or without JPEG's prefix, or 1 if it states none.
int ExifOrientation(std::string_view exif);

// Its samples as they are stored, with the high byte first. Refuses any other kind of PNG.
cv::Mat DecodeGray16Png(std::string_view bytes);

}  // namespace ventral
