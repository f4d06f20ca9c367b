#include "core/gallery/stored_view.h"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "core/error.h"

// The codecs are called directly, as OpenCV's take over a hundred libraries to load.
namespace ventral {
namespace {

constexpr int kJpegQuality = 95;        // Loses less than a camera's own compression did.
constexpr int kLargestSide = 4096;      // Pixels. Beyond this a stored header must be damaged.
constexpr int kThumbnailSide = 96;      // Pixels. All of an object's stay far below gRPC's 4 MiB.
constexpr double kThumbnailGray = 160;  // Sets off both black and white objects.

using JpegCodec = std::unique_ptr<void, int (*)(tjhandle)>;

void CheckEncoded(bool ok) {
  if (!ok) throw Error(Error::Code::kInternal, "cannot encode a view");
}

void CheckIntact(bool ok) {
  if (!ok) throw Error(Error::Code::kDataLoss, "a stored view is damaged");
}

// Without chroma subsampling, as the model reads color.
std::string CompressPixels(const cv::Mat& bgr) {
  const JpegCodec codec(tjInitCompress(), tjDestroy);
  auto size = tjBufSize(bgr.cols, bgr.rows, TJSAMP_444);
  std::string jpeg(size, '\0');
  auto* bytes = reinterpret_cast<unsigned char*>(jpeg.data());
  CheckEncoded(tjCompress2(codec.get(), bgr.data, bgr.cols, static_cast<int>(bgr.step), bgr.rows,
                           TJPF_BGR, &bytes, &size, TJSAMP_444, kJpegQuality,
                           TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) == 0);
  return jpeg.substr(0, size);
}

cv::Mat ExpandPixels(const std::string& jpeg) {
  const JpegCodec codec(tjInitDecompress(), tjDestroy);
  const auto* bytes = reinterpret_cast<const unsigned char*>(jpeg.data());
  cv::Size size;
  int subsampling = 0;
  int color_space = 0;
  CheckIntact(tjDecompressHeader3(codec.get(), bytes, jpeg.size(), &size.width, &size.height,
                                  &subsampling, &color_space) == 0);
  CheckIntact(!size.empty() && std::max(size.width, size.height) <= kLargestSide);
  cv::Mat bgr(size, CV_8UC3);
  CheckIntact(tjDecompress2(codec.get(), bytes, jpeg.size(), bgr.data, 0, 0, 0, TJPF_BGR,
                            TJFLAG_ACCURATEDCT) == 0);
  return bgr;
}

std::string CompressMask(const cv::Mat& mask) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.format = PNG_FORMAT_GRAY;
  image.width = mask.cols;
  image.height = mask.rows;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  CheckEncoded(png_image_write_to_memory(&image, png.data(), &size, 0, mask.data,
                                         static_cast<int>(mask.step), nullptr) != 0);
  return png.substr(0, size);
}

cv::Mat ExpandMask(const std::string& png, cv::Size size) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_imagep)> owner(&image, png_image_free);
  CheckIntact(png_image_begin_read_from_memory(&image, png.data(), png.size()) != 0);
  CheckIntact(cv::Size(image.width, image.height) == size);
  image.format = PNG_FORMAT_GRAY;
  cv::Mat mask = cv::Mat::zeros(size, CV_8UC1);
  CheckIntact(png_image_finish_read(&image, nullptr, mask.data, 0, nullptr) != 0);
  return mask;
}

}  // namespace

StoredView EncodeView(const CutOut& cut_out, std::optional<float> turn_degrees) {
  return {CompressPixels(cut_out.bgr), CompressMask(cut_out.mask), turn_degrees};
}

CutOut DecodeView(const StoredView& view) {
  const cv::Mat bgr = ExpandPixels(view.pixels_jpeg);
  return {bgr, ExpandMask(view.mask_png, bgr.size())};
}

std::string EncodeThumbnail(const CutOut& cut_out) {
  cv::Mat picture(cut_out.bgr.size(), CV_8UC3, cv::Scalar::all(kThumbnailGray));
  cut_out.bgr.copyTo(picture, cut_out.mask);
  const int side = std::max({picture.cols, picture.rows, kThumbnailSide});
  const cv::Size size(std::max(1, picture.cols * kThumbnailSide / side),
                      std::max(1, picture.rows * kThumbnailSide / side));
  cv::resize(picture, picture, size, 0, 0, cv::INTER_AREA);
  return CompressPixels(picture);
}

}  // namespace ventral
