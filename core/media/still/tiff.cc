#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "core/base/at_exit.h"
#include "core/media/image.h"
#include "core/media/still/formats.h"

namespace ventral {
namespace {

// Bytes in memory as a file for libtiff, with the first error that it met there.
struct TiffSource {
  static TiffSource& Of(void* handle) { return *static_cast<TiffSource*>(handle); }

  static tmsize_t Read(void* handle, void* target, tmsize_t size) {
    TiffSource& self = Of(handle);
    const size_t count = self.bytes.copy(static_cast<char*>(target), size,
                                         std::min<toff_t>(self.position, self.bytes.size()));
    self.position += count;
    return static_cast<tmsize_t>(count);
  }

  static toff_t Size(void* handle) { return Of(handle).bytes.size(); }

  static toff_t Seek(void* handle, toff_t offset, int whence) {
    toff_t& position = Of(handle).position;
    return position = offset + (whence == SEEK_CUR   ? position
                                : whence == SEEK_END ? Size(handle)
                                                     : 0);
  }

  static int NoteError(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                       va_list values) {
    std::array<char, 200>& error = Of(handle).error;
    if (error[0] == '\0') std::vsnprintf(error.data(), error.size(), format, values);
    return 1;
  }

  std::string_view bytes;
  toff_t position = 0;
  std::array<char, 200> error{};
};

std::unique_ptr<TIFF, void (*)(TIFF*)> OpenTiff(TiffSource& source) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kMaxStillBytes);  // A tile can be any size.
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), TiffSource::NoteError, &source);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  return {
      TIFFClientOpenExt(
          "TIFF", "rm", &source, TiffSource::Read, TiffSource::Read, TiffSource::Seek,
          [](void* /*handle*/) { return 0; }, TiffSource::Size, nullptr, nullptr, options.get()),
      TIFFClose};
}

// Most raw formats are TIFF files whose first picture is only a thumbnail.
bool IsCameraRaw(TIFF* tiff) {
  uint32_t kind = 0;
  const uint8_t* version = nullptr;
  TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
  return (kind & FILETYPE_REDUCEDIMAGE) != 0 ||
         TIFFGetField(tiff, TIFFTAG_DNGVERSION, &version) != 0;
}

}  // namespace

StoredStill DecodeTiff(std::string_view bytes, const SizeGate& gate) {
  TiffSource source{bytes};
  const auto tiff = OpenTiff(source);
  if (!tiff) throw DamagedStill("TIFF", source.error.data());
  if (IsCameraRaw(tiff.get())) throw UnsupportedStill("camera raw");

  TIFFRGBAImage reader{};
  std::array<char, 1024> refusal{};  // The size that libtiff requires.
  if (TIFFRGBAImageBegin(&reader, tiff.get(), /*stop on error=*/1, refusal.data()) == 0) {
    throw Error(Error::Code::kInvalidArgument,
                std::string("this kind of TIFF is not supported: ") + refusal.data());
  }
  const auto end = AtExit([&] { TIFFRGBAImageEnd(&reader); });
  gate(reader.width, reader.height);
  reader.req_orientation = reader.orientation;  // It would flip, but never turn.
  cv::Mat pixels(static_cast<int>(reader.height), static_cast<int>(reader.width), CV_8UC4);
  source.error = {};
  if (TIFFRGBAImageGet(&reader, pixels.ptr<uint32_t>(), reader.width, reader.height) == 0 ||
      source.error[0] != '\0') {
    throw DamagedStill("TIFF", source.error.data());
  }
  // libtiff premultiplies only color pictures.
  if (reader.alpha == EXTRASAMPLE_ASSOCALPHA ||
      (reader.alpha != 0 && reader.photometric == PHOTOMETRIC_RGB)) {
    cv::cvtColor(pixels, pixels, cv::COLOR_mRGBA2RGBA);
  }
  cv::cvtColor(pixels, pixels, cv::COLOR_RGBA2BGRA);

  StoredStill still = SplitAlpha(pixels);
  still.orientation = reader.orientation;
  uint32_t size = 0;
  const char* profile = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &size, &profile) != 0)
    still.profile.assign(profile, size);
  return still;
}

}  // namespace ventral
