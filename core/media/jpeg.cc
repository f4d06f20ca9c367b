#include "core/media/jpeg.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <opencv2/core.hpp>
#include <vector>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "core/error.h"
#include "core/media/still_header.h"

namespace ventral {
namespace {

constexpr unsigned kMaxJpegReduction = 8;  // One pixel for each block of the format.

[[noreturn]] void ThrowJpegError(j_common_ptr codec) {
  std::array<char, JMSG_LENGTH_MAX> text{};
  codec->err->format_message(codec, text.data());
  throw Error(Error::Code::kInvalidArgument, std::string("the JPEG is damaged: ") + text.data());
}

// libjpeg only warns of missing data, and paints it gray. Its other warnings, such as those about
// the stray bytes that webcams leave, are harmless.
void ThrowIfCutOff(j_common_ptr codec, int /*level*/) {
  if (codec->err->msg_code == JWRN_JPEG_EOF || codec->err->msg_code == JWRN_HIT_MARKER) {
    throw Error(Error::Code::kInvalidArgument, "the JPEG is cut off: part of its data is missing");
  }
}

// Each scan of a progressive JPEG takes a few bytes, and a pass over the whole picture.
void ThrowIfEndless(j_common_ptr codec) {
  constexpr int kMaxScans = 100;  // Encoders write about ten.
  if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number <= kMaxScans) return;
  throw Error(Error::Code::kResourceExhausted,
              "the JPEG has more than " + std::to_string(kMaxScans) + " scans");
}

// A libjpeg compressor or decompressor that reports failure by throwing.
template <typename Codec>
struct ThrowingJpeg : Codec {
  ThrowingJpeg() : Codec() {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = ThrowJpegError;
    errors.emit_message = ThrowIfCutOff;
  }
  ThrowingJpeg(const ThrowingJpeg&) = delete;
  ThrowingJpeg& operator=(const ThrowingJpeg&) = delete;
  ~ThrowingJpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Codec*>(this))); }

  jpeg_error_mgr errors{};
};

std::vector<JSAMPROW> RowPointers(cv::Mat pixels) {
  std::vector<JSAMPROW> rows(pixels.rows);
  for (int y = 0; y < pixels.rows; ++y) rows[y] = pixels.ptr(y);
  return rows;
}

// JPEG stores inks inverted, so each color is its ink's channel times the black channel.
cv::Mat BgrFromInks(const cv::Mat& cmyk) {
  std::vector<cv::Mat> inks;
  cv::split(cmyk, inks);
  const auto color = [&](int ink) { return cv::Mat(inks[ink].mul(inks[3], 1.0 / 255)); };
  cv::Mat bgr;
  cv::merge(std::vector{color(2), color(1), color(0)}, bgr);
  return bgr;
}

}  // namespace

Image DecodeJpeg(std::string_view bytes, int enough_side) {
  ThrowingJpeg<jpeg_decompress_struct> jpeg;
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&jpeg, TRUE);
  CheckPixelCount(jpeg.image_width, jpeg.image_height);
  const cv::Size size(static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height));

  for (int side = std::max(size.width, size.height) / 2;
       enough_side > 0 && side >= enough_side && jpeg.scale_denom < kMaxJpegReduction; side /= 2) {
    jpeg.scale_denom *= 2;
  }
  const bool inks = jpeg.out_color_space == JCS_CMYK;
  if (!inks) jpeg.out_color_space = JCS_EXT_BGR;
  jpeg_progress_mgr progress{};
  progress.progress_monitor = ThrowIfEndless;
  jpeg.progress = &progress;
  jpeg_start_decompress(&jpeg);
  const cv::Mat pixels(static_cast<int>(jpeg.output_height), static_cast<int>(jpeg.output_width),
                       inks ? CV_8UC4 : CV_8UC3);
  std::vector<JSAMPROW> rows = RowPointers(pixels);
  while (jpeg.output_scanline < jpeg.output_height) {
    jpeg_read_scanlines(&jpeg, &rows[jpeg.output_scanline],
                        jpeg.output_height - jpeg.output_scanline);
  }
  return {.bgr = inks ? BgrFromInks(pixels) : pixels, .alpha = {}, .full_size = size};
}

std::string EncodeJpeg(const cv::Mat& pixels, int quality) {
  if (pixels.empty() || (pixels.type() != CV_8UC1 && pixels.type() != CV_8UC3) ||
      std::max(pixels.cols, pixels.rows) > JPEG_MAX_DIMENSION) {
    throw Error(Error::Code::kInvalidArgument,
                "a JPEG takes 8-bit gray or BGR, with sides of 1 to 65500 pixels");
  }
  ThrowingJpeg<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  unsigned char* buffer = nullptr;
  size_t size = 0;
  jpeg_mem_dest(&jpeg, &buffer, &size);
  jpeg.image_width = pixels.cols;
  jpeg.image_height = pixels.rows;
  jpeg.input_components = pixels.channels();
  jpeg.in_color_space = pixels.channels() == 1 ? JCS_GRAYSCALE : JCS_EXT_BGR;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_scanlines(&jpeg, RowPointers(pixels).data(), jpeg.image_height);
  jpeg_finish_compress(&jpeg);
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(buffer, std::free);
  return {reinterpret_cast<const char*>(buffer), size};
}

}  // namespace ventral
