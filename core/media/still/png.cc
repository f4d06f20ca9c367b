#include <png.h>

#include <array>
#include <cstring>
#include <vector>

#include "core/base/at_exit.h"
#include "core/media/image.h"
#include "core/media/still/formats.h"

namespace ventral {
namespace {

void ReadPngBytes(png_structp png, png_bytep target, size_t size) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (size > rest.size()) png_error(png, "it ends early");
  std::memcpy(target, rest.data(), size);
  rest.remove_prefix(size);
}

// Reads the header as it is made.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes) : rest_(bytes) {
    if (info == nullptr) throw std::bad_alloc();
    png_set_read_fn(png, &rest_, ReadPngBytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // The caller gives the reason.
    // Text is compressed, and a few bytes of it can expand to gigabytes.
    constexpr auto kText = std::to_array("tEXt\0zTXt\0iTXt");
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER,
                                reinterpret_cast<png_const_bytep>(kText.data()), 3);
    png_read_info(png, info);
  }

  [[nodiscard]] int width() const { return static_cast<int>(png_get_image_width(png, info)); }
  [[nodiscard]] int height() const { return static_cast<int>(png_get_image_height(png, info)); }

  [[nodiscard]] cv::Mat ReadPixels(int depth) const {
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    cv::Mat pixels(height(), width(), CV_MAKETYPE(depth, png_get_channels(png, info)));
    std::vector<png_bytep> rows(pixels.rows);
    for (int y = 0; y < pixels.rows; ++y) rows[y] = pixels.ptr(y);
    png_read_image(png, rows.data());
    return pixels;
  }

  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp /*png*/, const char* cause) { throw DamagedStill("PNG", cause); },
      [](png_structp /*png*/, const char* /*warning*/) {});
  png_infop info = png_create_info_struct(png);

 private:
  std::string_view rest_;
  std::shared_ptr<void> destroy_ =
      AtExit([this] { png_destroy_read_struct(&png, &info, nullptr); });
};

}  // namespace

cv::Mat DecodeGray16Png(std::string_view bytes) {
  const PngReader reader(bytes);
  CheckPixelCount(reader.width(), reader.height());
  Require(png_get_bit_depth(reader.png, reader.info) == 16 &&
              png_get_color_type(reader.png, reader.info) == PNG_COLOR_TYPE_GRAY,
          "it must be a 16-bit gray PNG, in millimeters");
  return reader.ReadPixels(CV_16U);
}

StoredStill DecodePng(std::string_view bytes, const SizeGate& gate) {
  const PngReader reader(bytes);
  png_structp png = reader.png;
  png_infop info = reader.info;
  gate(reader.width(), reader.height());
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_bgr(png);

  StoredStill still = SplitAlpha(reader.ReadPixels(CV_8U));
  try {
    png_read_end(png, info);  // Some programs put EXIF there.
  } catch (const Error&) {
    // The picture is whole.
  }
  png_bytep block = nullptr;
  png_uint_32 size = 0;
  char* name = nullptr;
  int compression = 0;
  if (png_get_iCCP(png, info, &name, &compression, &block, &size) != 0)
    still.profile.assign(block, block + size);
  if (png_get_eXIf_1(png, info, &size, &block) != 0)
    still.orientation = ExifOrientation({reinterpret_cast<const char*>(block), size});
  return still;
}

std::string EncodePng(const cv::Mat& pixels) {
  if (pixels.empty() || pixels.depth() != CV_8U || pixels.channels() == 2 ||
      pixels.channels() > 4) {
    throw Error(Error::Code::kInvalidArgument, "a PNG takes 8-bit gray, BGR or BGRA");
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.format = pixels.channels() == 1   ? PNG_FORMAT_GRAY
                 : pixels.channels() == 3 ? PNG_FORMAT_BGR
                                          : PNG_FORMAT_BGRA;
  image.width = pixels.cols;
  image.height = pixels.rows;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels.data,
                                static_cast<int>(pixels.step), nullptr) == 0) {
    throw Error(Error::Code::kInternal, std::string("cannot encode a PNG: ") + image.message);
  }
  return png.substr(0, size);
}

}  // namespace ventral
