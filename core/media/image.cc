#include "core/media/image.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/media/file.h"
#include "core/media/orientation.h"
#include "core/media/still/formats.h"
#include "core/media/still/profile.h"

namespace ventral {
namespace {

void CheckStillBytes(uintmax_t bytes) {
  if (bytes > kMaxStillBytes) {
    throw Error(
        Error::Code::kResourceExhausted,
        "the image is above the limit of " + std::to_string(kMaxStillBytes / 1'000'000) + " MB");
  }
}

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

Image DecodeImage(std::string_view bytes, const std::function<int(cv::Size)>& enough_side) {
  if (bytes.empty()) throw Error(Error::Code::kInvalidArgument, "the image is empty");
  CheckStillBytes(bytes.size());
  const StillFormat* format = IdentifyStill(bytes);
  if (format == nullptr) throw UnreadableStill("the data is not an image in a known format");
  if (format->decode == nullptr) throw UnsupportedStill(format->name);

  const StoredStill still = format->decode(bytes, [&](int64_t width, int64_t height) {
    CheckPixelCount(width, height);
    return enough_side({static_cast<int>(width), static_cast<int>(height)});
  });
  Image image{MakeUpright(ApplyProfile(still), still.orientation),
              MakeUpright(still.alpha, still.orientation), still.full_size};
  if (IsSideways(still.orientation)) std::swap(image.full_size.width, image.full_size.height);
  return image;
}

Image DecodeImage(std::string_view bytes, int enough_side) {
  return DecodeImage(bytes, [&](cv::Size /*any*/) { return enough_side; });
}

std::string ReadStillFile(const std::filesystem::path& path) {
  const uintmax_t size = MediaFileSize(path);
  Concerning(path, [&] { CheckStillBytes(size); });
  return ReadFile(path);
}

Image ReadImage(const std::filesystem::path& path, int enough_side) {
  const std::string bytes = ReadStillFile(path);
  return Concerning(path, [&] { return DecodeImage(bytes, enough_side); });
}

void WriteImage(const std::filesystem::path& path, const cv::Mat& pixels) {
  const std::string extension = LowerCaseExtension(path);
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") {
    throw Error(Error::Code::kInvalidArgument,
                path.string() + ": an image's name must end in .jpg or .png");
  }
  WriteFile(path, extension == ".png" ? EncodePng(pixels) : EncodeJpeg(pixels));
}

}  // namespace ventral
