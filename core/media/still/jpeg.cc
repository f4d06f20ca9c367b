#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "core/media/image.h"
#include "core/media/still/formats.h"

namespace ventral {
namespace {

constexpr unsigned kMaxJpegReduction = 8;  // One pixel for each block of the format.
constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;

// Makes libjpeg report failure by throwing.
struct JpegErrors : jpeg_error_mgr {
  JpegErrors() : jpeg_error_mgr() {
    jpeg_std_error(this);
    error_exit = Throw;
    emit_message = Warn;
  }

  [[noreturn]] static void Throw(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    codec->err->format_message(codec, text.data());
    throw DamagedStill("JPEG", text.data());
  }

  // libjpeg only warns of missing or garbled data, and paints it gray. Its other warnings, such as
  // those about the stray bytes that webcams leave, are harmless.
  static void Warn(j_common_ptr codec, int /*level*/) {
    const int code = codec->err->msg_code;
    if (code == JWRN_JPEG_EOF) static_cast<JpegErrors*>(codec->err)->ran_out = true;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
      Throw(codec);
  }

  bool ran_out = false;  // Of bytes, before the end marker.
};

// A libjpeg compressor or decompressor.
template <typename Codec>
struct ThrowingJpeg : Codec {
  ThrowingJpeg() : Codec() { this->err = &errors; }
  ThrowingJpeg(const ThrowingJpeg&) = delete;
  ThrowingJpeg& operator=(const ThrowingJpeg&) = delete;
  ~ThrowingJpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Codec*>(this))); }

  JpegErrors errors;
};

// Each scan of a progressive JPEG takes a few bytes, and a pass over the whole picture.
void ThrowIfEndless(j_common_ptr codec) {
  constexpr int kMaxScans = 100;  // Encoders write about ten.
  if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number <= kMaxScans) return;
  throw Error(Error::Code::kResourceExhausted,
              "the JPEG has more than " + std::to_string(kMaxScans) + " scans");
}

// For a file without an end marker, which could end between two scans. Arithmetic coding gives no
// sign of where it ends.
bool HasAllScans(const jpeg_decompress_struct& jpeg) {
  for (int i = 0; i < jpeg.num_components; ++i) {
    if (jpeg.comp_info[i].quant_table == nullptr) return false;
    if (jpeg.coef_bits != nullptr && std::ranges::count(jpeg.coef_bits[i], 0) < DCTSIZE2)
      return false;
  }
  return jpeg.arith_code == FALSE;
}

std::vector<JSAMPROW> RowPointers(cv::Mat pixels) {
  std::vector<JSAMPROW> rows(pixels.rows);
  for (int y = 0; y < pixels.rows; ++y) rows[y] = pixels.ptr(y);
  return rows;
}

void ReadJpegMarkers(jpeg_decompress_struct& jpeg, StoredStill& still) {
  JOCTET* profile = nullptr;
  unsigned size = 0;
  jpeg_read_icc_profile(&jpeg, &profile, &size);
  const std::unique_ptr<JOCTET, void (*)(void*)> owner(profile, std::free);
  still.profile.assign(profile, profile + size);
  for (auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view body(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (marker->marker != kExifMarker || !body.starts_with("Exif")) continue;
    still.orientation = ExifOrientation(body);
    return;
  }
}

}  // namespace

StoredStill DecodeJpeg(std::string_view bytes, const SizeGate& gate) {
  ThrowingJpeg<jpeg_decompress_struct> jpeg;
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  for (const int marker : {kExifMarker, kProfileMarker})
    jpeg_save_markers(&jpeg, marker, UINT16_MAX);
  jpeg_read_header(&jpeg, TRUE);
  const int enough_side = gate(jpeg.image_width, jpeg.image_height);

  StoredStill still;
  ReadJpegMarkers(jpeg, still);
  still.full_size = {static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height)};
  for (int side = std::max(still.full_size.width, still.full_size.height) / 2;
       enough_side > 0 && side >= enough_side && jpeg.scale_denom < kMaxJpegReduction; side /= 2) {
    jpeg.scale_denom *= 2;
  }
  if (jpeg.out_color_space != JCS_CMYK) jpeg.out_color_space = JCS_EXT_BGR;
  jpeg_progress_mgr progress{};
  progress.progress_monitor = ThrowIfEndless;
  jpeg.progress = &progress;
  jpeg_start_decompress(&jpeg);

  still.pixels.create(static_cast<int>(jpeg.output_height), static_cast<int>(jpeg.output_width),
                      CV_8UC(jpeg.output_components));
  std::vector<JSAMPROW> rows = RowPointers(still.pixels);
  while (jpeg.output_scanline < jpeg.output_height) {
    jpeg_read_scanlines(&jpeg, &rows[jpeg.output_scanline],
                        jpeg.output_height - jpeg.output_scanline);
  }
  if (jpeg.errors.ran_out && !HasAllScans(jpeg)) throw DamagedStill("JPEG", "scans are missing");
  return still;
}

std::string EncodeJpeg(const cv::Mat& pixels, int quality, JpegColor color) {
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
  if (color == JpegColor::kFull)
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_scanlines(&jpeg, RowPointers(pixels).data(), jpeg.image_height);
  jpeg_finish_compress(&jpeg);
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(buffer, std::free);
  return {reinterpret_cast<const char*>(buffer), size};
}

}  // namespace ventral
