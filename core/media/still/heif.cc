// HEIC and AVIF.

#include <libheif/heif.h>

#include <memory>
#include <opencv2/imgproc.hpp>

#include "core/media/color.h"
#include "core/media/image.h"
#include "core/media/still/formats.h"

namespace ventral {
namespace {

struct ReleaseHeif {
  void operator()(heif_context* file) const { heif_context_free(file); }
  void operator()(heif_image_handle* handle) const { heif_image_handle_release(handle); }
  void operator()(heif_image* image) const { heif_image_release(image); }
  void operator()(heif_color_profile_nclx* tags) const { heif_nclx_color_profile_free(tags); }
};

template <typename T>
using HeifPointer = std::unique_ptr<T, ReleaseHeif>;

void CheckHeif(const heif_error& error) {
  if (error.code != heif_error_Ok) throw DamagedStill("HEIC or AVIF", error.message);
}

// BGRA, already turned as the file says: in 8 bits, or else scaled to 16.
cv::Mat ReadHeifPixels(const heif_image_handle* picture) {
  const bool deep = heif_image_handle_get_luma_bits_per_pixel(picture) > 8;
  const bool alpha = heif_image_handle_has_alpha_channel(picture) != 0;
  const heif_chroma layout =
      deep ? (alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
           : (alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
  heif_image* decoded = nullptr;
  CheckHeif(heif_decode_image(picture, &decoded, heif_colorspace_RGB, layout, nullptr));
  const HeifPointer<heif_image> image(decoded);
  int step = 0;
  uint8_t* rows = heif_image_get_plane(decoded, heif_channel_interleaved, &step);
  const cv::Mat rgb(heif_image_get_height(decoded, heif_channel_interleaved),
                    heif_image_get_width(decoded, heif_channel_interleaved),
                    CV_MAKETYPE(deep ? CV_16U : CV_8U, alpha ? 4 : 3), rows, step);
  cv::Mat bgr;
  cv::cvtColor(rgb, bgr, alpha ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR);
  const int bits = heif_image_get_bits_per_pixel_range(decoded, heif_channel_interleaved);
  if (deep) bgr.convertTo(bgr, CV_16U, 65535.0 / ((1 << bits) - 1));
  return bgr;
}

}  // namespace

StoredStill DecodeHeif(std::string_view bytes, const SizeGate& gate) {
  const HeifPointer<heif_context> file(heif_context_alloc());
  heif_context_set_max_decoding_threads(file.get(), 0);
  CheckHeif(
      heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr));
  heif_image_handle* primary = nullptr;
  CheckHeif(heif_context_get_primary_image_handle(file.get(), &primary));
  const HeifPointer<heif_image_handle> picture(primary);
  gate(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));
  // A picture can be a small crop of a larger one, which is decoded whole.
  CheckPixelCount(heif_image_handle_get_ispe_width(primary),
                  heif_image_handle_get_ispe_height(primary));

  const cv::Mat pixels = ReadHeifPixels(primary);
  cv::Mat bytewide;
  pixels.convertTo(bytewide, CV_8U, pixels.depth() == CV_16U ? 255.0 / 65535 : 1);
  StoredStill still = SplitAlpha(bytewide);
  still.profile.resize(heif_image_handle_get_raw_color_profile_size(primary));
  if (!still.profile.empty()) {
    CheckHeif(heif_image_handle_get_raw_color_profile(primary, still.profile.data()));
    return still;
  }
  heif_color_profile_nclx* stated = nullptr;
  heif_image_handle_get_nclx_color_profile(primary, &stated);
  const HeifPointer<heif_color_profile_nclx> tags(stated);
  if (tags && NeedsConversion(tags->color_primaries, tags->transfer_characteristics)) {
    cv::Mat bgr = pixels;
    if (pixels.channels() == 4) cv::cvtColor(pixels, bgr, cv::COLOR_BGRA2BGR);
    still.pixels = ToSrgb(bgr, tags->color_primaries, tags->transfer_characteristics);
  }
  return still;
}

}  // namespace ventral
