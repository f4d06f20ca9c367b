#include "core/media/still/formats.h"

#include <libexif/exif-data.h>

#include <array>
#include <memory>
#include <opencv2/imgproc.hpp>

namespace ventral {
namespace {

using namespace std::string_view_literals;

struct Signature {
  size_t at;
  std::string_view bytes;
  StillFormat format;
};

constexpr StillFormat kCameraRaw{"camera raw", nullptr, true};

// The first that fits counts. BMP's is two letters, with which a note can start too.
constexpr auto kSignatures = std::to_array<Signature>({
    {0, "\xFF\xD8\xFF", {"JPEG", DecodeJpeg, true}},
    {0, "\x89PNG", {"PNG", DecodePng, true}},
    {8, "WEBP", {"WebP", DecodeWebp, true}},
    {0, "BM", {"BMP", DecodeBmp, false}},
    {0, "II*\0\x10\0\0\0CR"sv, kCameraRaw},
    {0, "II*\0"sv, {"TIFF", DecodeTiff, true}},
    {0, "MM\0*"sv, {"TIFF", DecodeTiff, true}},
    {0, "II+\0"sv, {"TIFF", DecodeTiff, true}},
    {0, "MM\0+"sv, {"TIFF", DecodeTiff, true}},
    {4, "ftyphei", {"HEIC", DecodeHeif, true}},
    {4, "ftypmif1", {"HEIC", DecodeHeif, true}},
    {4, "ftypavif", {"AVIF", DecodeHeif, true}},
    {4, "ftypcrx", kCameraRaw},
    {0, "FUJIFILMCCD", kCameraRaw},
    {0, "IIRO", kCameraRaw},
    {0, "IIU\0"sv, kCameraRaw},
    {0, "GIF8", {"GIF", nullptr, false}},
    {0, "\xFF\x0A", {"JPEG XL", nullptr, false}},
    {4, "JXL ", {"JPEG XL", nullptr, false}},
    {4, "jP  ", {"JPEG 2000", nullptr, false}},
    {0, "v/1\x01", {"OpenEXR", nullptr, false}},
    {0, "8BPS", {"Photoshop", nullptr, false}},
    {0, "%PDF", {"PDF", nullptr, false}},
    {0, "<svg", {"SVG", nullptr, false}},
    {0, "P5\n", {"PGM", nullptr, false}},
    {0, "P6\n", {"PPM", nullptr, false}},
});

}  // namespace

const StillFormat* IdentifyStill(std::string_view bytes) {
  for (const Signature& signature : kSignatures) {
    if (signature.at < bytes.size() && bytes.substr(signature.at).starts_with(signature.bytes))
      return &signature.format;
  }
  return nullptr;
}

Error UnreadableStill(const std::string& cause) {
  return {Error::Code::kInvalidArgument, cause + "; use JPEG, PNG, HEIC, AVIF, WebP, BMP or TIFF"};
}

Error UnsupportedStill(std::string_view name) {
  return UnreadableStill(std::string(name) + " images are not supported");
}

Error DamagedStill(std::string_view name, std::string_view cause) {
  return {Error::Code::kInvalidArgument,
          "the " + std::string(name) + " is cut off or damaged: " + std::string(cause)};
}

StoredStill SplitAlpha(const cv::Mat& pixels) {
  StoredStill still;
  still.full_size = pixels.size();
  if (pixels.channels() == 3) {
    still.pixels = pixels;
    return still;
  }
  cv::cvtColor(pixels, still.pixels, cv::COLOR_BGRA2BGR);
  cv::extractChannel(pixels, still.alpha, 3);
  if (cv::countNonZero(still.alpha < 255) == 0) still.alpha.release();
  return still;
}

int ExifOrientation(std::string_view exif) {
  constexpr std::string_view kPrefix = "Exif\0\0"sv;
  const std::string block = std::string(exif.starts_with(kPrefix) ? "" : kPrefix).append(exif);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) return 1;
  const ExifByteOrder order = exif_data_get_byte_order(data.get());
  const ExifLong value = entry->format == EXIF_FORMAT_SHORT  ? exif_get_short(entry->data, order)
                         : entry->format == EXIF_FORMAT_LONG ? exif_get_long(entry->data, order)
                                                             : 1;
  return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

}  // namespace ventral
