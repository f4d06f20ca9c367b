#include "core/media/image.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.h"
#include "core/media/file.h"
#include "core/media/jpeg.h"
#include "core/media/orientation.h"
#include "core/media/still_codec.h"
#include "core/media/still_header.h"

namespace ventral {
namespace {

// An uncompressed still of kMaxPixels with four 16-bit channels.
constexpr uintmax_t kMaxStillBytes = 8 * kMaxPixels;

void CheckStillBytes(uintmax_t bytes) {
  if (bytes > kMaxStillBytes) {
    throw Error(
        Error::Code::kResourceExhausted,
        "the image is above the limit of " + std::to_string(kMaxStillBytes / 1'000'000) + " MB");
  }
}

std::string LastSystemError() { return std::generic_category().message(errno); }

}  // namespace

cv::Mat Image::Flat() const {
  constexpr int kGray = 128;
  if (alpha.empty()) return bgr;
  cv::Mat flat(bgr.size(), CV_8UC3);
  for (int y = 0; y < bgr.rows; ++y) {
    for (int i = 0; i < 3 * bgr.cols; ++i)
      flat.ptr(y)[i] = kGray + (bgr.ptr(y)[i] - kGray) * alpha.ptr(y)[i / 3] / 255;
  }
  return flat;
}

Image DecodeImage(std::string_view bytes, int enough_side) {
  if (bytes.empty()) throw Error(Error::Code::kInvalidArgument, "the image is empty");
  CheckStillBytes(bytes.size());
  const std::optional<StillKind> kind = IdentifyStill(bytes);
  if (!kind || kind->format == StillFormat::kUnsupported) {
    const std::string cause = kind ? std::string(kind->name) + " images are not supported"
                                   : "the data is not an image in a known format";
    throw Error(Error::Code::kInvalidArgument, cause + "; use JPEG, PNG, WebP, BMP or TIFF");
  }
  const StillHeader header = ReadStillHeader(kind->format, bytes);
  if (header.width > 0 && header.height > 0) CheckPixelCount(header.width, header.height);
  if (header.rare_tiff) {
    throw Error(Error::Code::kInvalidArgument,
                "tiled and JPEG-compressed TIFF images are not supported; save it as a PNG");
  }

  Image image = kind->format == StillFormat::kJpeg ? DecodeJpeg(bytes, enough_side)
                                                   : DecodeWithFfmpeg(*kind, bytes);
  image.bgr = MakeUpright(image.bgr, header.orientation);
  image.alpha = MakeUpright(image.alpha, header.orientation);
  if (IsSideways(header.orientation)) std::swap(image.full_size.width, image.full_size.height);
  return image;
}

Image ReadImage(const std::filesystem::path& path, int enough_side) {
  const uintmax_t size = MediaFileSize(path);
  try {
    CheckStillBytes(size);
    std::string bytes(size, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file.read(bytes.data(), std::ssize(bytes))) {
      throw Error(Error::Code::kInvalidArgument, LastSystemError());
    }
    return DecodeImage(bytes, enough_side);
  } catch (const Error& error) {
    throw Error(error.code(), path.string() + ": " + error.what());
  }
}

void WriteImage(const std::filesystem::path& path, const cv::Mat& pixels) {
  const std::string extension = LowerCaseExtension(path);
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") {
    throw Error(Error::Code::kInvalidArgument,
                path.string() + ": an image's name must end in .jpg or .png");
  }
  const std::string bytes = extension == ".png" ? EncodePng(pixels) : EncodeJpeg(pixels);
  std::ofstream file(path, std::ios::binary);
  if (!file.write(bytes.data(), std::ssize(bytes)).flush()) {
    throw Error(Error::Code::kFailedPrecondition,
                "cannot write " + path.string() + ": " + LastSystemError());
  }
}

}  // namespace ventral
