#include "core/media/still_header.h"

#include <array>
#include <cstdlib>
#include <string>

#include "core/error.h"
#include "core/media/image.h"

namespace ventral {
namespace {

using namespace std::string_view_literals;

enum class Endian { kLittle, kBig };

std::string_view Slice(std::string_view bytes, size_t at, size_t size = std::string_view::npos) {
  return at < bytes.size() ? bytes.substr(at, size) : std::string_view();
}

// Reads as 0 past the end, so that a cut-off header needs no checks of its own.
uint32_t Number(std::string_view bytes, size_t at, size_t size, Endian endian) {
  const std::string_view field = Slice(bytes, at, size);
  if (field.size() < size) return 0;
  uint32_t value = 0;
  for (size_t i = 0; i < size; ++i) {
    value = value << 8 | static_cast<uint8_t>(field[endian == Endian::kBig ? i : size - 1 - i]);
  }
  return value;
}

// Serves for EXIF blocks too, which are TIFF files without pixels.
StillHeader TiffHeader(std::string_view tiff) {
  constexpr uint32_t kWidthTag = 256;
  constexpr uint32_t kHeightTag = 257;
  constexpr uint32_t kOrientationTag = 274;
  constexpr uint32_t kShortType = 3;
  constexpr uint32_t kCompressionTag = 259;
  constexpr uint32_t kTileWidthTag = 322;
  constexpr uint32_t kOldJpeg = 6;
  constexpr uint32_t kNewJpeg = 7;
  constexpr size_t kEntryBytes = 12;
  if (tiff.starts_with("Exif\0\0"sv)) tiff.remove_prefix(6);
  const Endian endian = tiff.starts_with("MM") ? Endian::kBig : Endian::kLittle;
  const size_t directory = Number(tiff, 4, 4, endian);
  StillHeader header;
  for (size_t i = 0, count = Number(tiff, directory, 2, endian); i < count; ++i) {
    const size_t entry = directory + 2 + i * kEntryBytes;
    const uint32_t tag = Number(tiff, entry, 2, endian);
    const bool is_short = Number(tiff, entry + 2, 2, endian) == kShortType;
    const uint32_t value = Number(tiff, entry + 8, is_short ? 2 : 4, endian);
    if (tag == kWidthTag) header.width = value;
    if (tag == kHeightTag) header.height = value;
    if (tag == kTileWidthTag ||
        (tag == kCompressionTag && (value == kOldJpeg || value == kNewJpeg))) {
      header.rare_tiff = true;
    }
    if (tag == kOrientationTag && value >= 1 && value <= 8) {
      header.orientation = static_cast<int>(value);
    }
  }
  return header;
}

// Only the orientation: libjpeg reads the size, and forgives more than this walk does.
StillHeader JpegHeader(std::string_view bytes) {
  constexpr uint32_t kExifMarker = 0xFFE1;
  constexpr uint32_t kScanMarker = 0xFFDA;
  constexpr uint32_t kFirstMarker = 0xFFC0;
  for (size_t at = 2;;) {
    const uint32_t marker = Number(bytes, at, 2, Endian::kBig);
    if (marker < kFirstMarker || marker == kScanMarker) return {};
    const size_t size = Number(bytes, at + 2, 2, Endian::kBig);
    const std::string_view body = Slice(bytes, at + 4, size);
    if (marker == kExifMarker && body.starts_with("Exif")) {
      return {.orientation = TiffHeader(body).orientation};
    }
    at += 2 + size;
  }
}

StillHeader PngHeader(std::string_view bytes) {
  StillHeader header{Number(bytes, 16, 4, Endian::kBig), Number(bytes, 20, 4, Endian::kBig)};
  for (size_t at = 8; at < bytes.size();) {
    const size_t size = Number(bytes, at, 4, Endian::kBig);
    if (Slice(bytes, at + 4, 4) == "eXIf") {
      header.orientation = TiffHeader(Slice(bytes, at + 8, size)).orientation;
    }
    at += 12 + size;
  }
  return header;
}

StillHeader WebpHeader(std::string_view bytes) {
  constexpr uint32_t kSideMask = 0x3FFF;  // Sides have 14 bits.
  StillHeader header;
  for (size_t at = 12; at < bytes.size();) {
    const std::string_view name = Slice(bytes, at, 4);
    const size_t size = Number(bytes, at + 4, 4, Endian::kLittle);
    const std::string_view body = Slice(bytes, at + 8, size);
    if (name == "VP8 ") {
      header.width = Number(body, 6, 2, Endian::kLittle) & kSideMask;
      header.height = Number(body, 8, 2, Endian::kLittle) & kSideMask;
    } else if (name == "VP8L") {
      const uint32_t sides = Number(body, 1, 4, Endian::kLittle);
      header.width = (sides & kSideMask) + 1;
      header.height = (sides >> 14 & kSideMask) + 1;
    } else if (name == "EXIF") {
      header.orientation = TiffHeader(body).orientation;
    }
    at += 8 + size + size % 2;
  }
  return header;
}

StillHeader BmpHeader(std::string_view bytes) {
  // The height is negative when the rows run from the top down.
  const auto side = [&](size_t at) {
    return std::abs(int64_t{static_cast<int32_t>(Number(bytes, at, 4, Endian::kLittle))});
  };
  return {side(18), side(22)};
}

struct Signature {
  size_t at;
  std::string_view bytes;
  StillKind kind;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {0, "\xFF\xD8\xFF", {StillFormat::kJpeg, "JPEG"}},
    {0, "\x89PNG", {StillFormat::kPng, "PNG"}},
    {8, "WEBP", {StillFormat::kWebp, "WebP"}},
    {0, "BM", {StillFormat::kBmp, "BMP"}},
    {0, "II*\0"sv, {StillFormat::kTiff, "TIFF"}},
    {0, "MM\0*"sv, {StillFormat::kTiff, "TIFF"}},
    {4, "ftyphei", {StillFormat::kUnsupported, "HEIC"}},
    {4, "ftypmif1", {StillFormat::kUnsupported, "HEIC"}},
    {4, "ftypavif", {StillFormat::kUnsupported, "AVIF"}},
    {4, "ftypcrx", {StillFormat::kUnsupported, "Canon raw"}},
    {0, "GIF8", {StillFormat::kUnsupported, "GIF"}},
    {0, "\xFF\x0A", {StillFormat::kUnsupported, "JPEG XL"}},
    {4, "JXL ", {StillFormat::kUnsupported, "JPEG XL"}},
    {4, "jP  ", {StillFormat::kUnsupported, "JPEG 2000"}},
    {0, "v/1\x01", {StillFormat::kUnsupported, "OpenEXR"}},
    {0, "8BPS", {StillFormat::kUnsupported, "Photoshop"}},
    {0, "%PDF", {StillFormat::kUnsupported, "PDF"}},
    {0, "<svg", {StillFormat::kUnsupported, "SVG"}},
    {0, "P5\n", {StillFormat::kUnsupported, "PGM"}},
    {0, "P6\n", {StillFormat::kUnsupported, "PPM"}},
});

}  // namespace

std::optional<StillKind> IdentifyStill(std::string_view bytes) {
  for (const Signature& signature : kSignatures) {
    if (Slice(bytes, signature.at).starts_with(signature.bytes)) return signature.kind;
  }
  return std::nullopt;
}

StillHeader ReadStillHeader(StillFormat format, std::string_view bytes) {
  switch (format) {
    case StillFormat::kJpeg:
      return JpegHeader(bytes);
    case StillFormat::kPng:
      return PngHeader(bytes);
    case StillFormat::kWebp:
      return WebpHeader(bytes);
    case StillFormat::kBmp:
      return BmpHeader(bytes);
    case StillFormat::kTiff:
      return TiffHeader(bytes);
    case StillFormat::kUnsupported:
      break;
  }
  return {};
}

void CheckPixelCount(int64_t width, int64_t height) {
  const auto size = [&] { return std::to_string(width) + " x " + std::to_string(height); };
  if (width <= 0 || height <= 0) {
    throw Error(Error::Code::kInvalidArgument, "an image cannot be " + size() + " pixels");
  }
  if (width > kMaxPixels / height) {
    throw Error(Error::Code::kResourceExhausted, size() + " pixels is above the limit of " +
                                                     std::to_string(kMaxPixels / 1'000'000) +
                                                     " megapixels");
  }
}

}  // namespace ventral
