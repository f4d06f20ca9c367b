#include "core/gallery/stored_view.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/media/image.h"

namespace ventral {
namespace {

constexpr int kJpegQuality = 95;    // Loses less than a camera's own compression did.
constexpr int kLargestSide = 4096;  // Pixels. Beyond this a stored header must be damaged.
constexpr size_t kMaxViewBytes = 6 * kMaxViewSide * kMaxViewSide;  // Noise takes less.
constexpr int kThumbnailSide = 96;      // Pixels. All of an object's stay far below gRPC's 4 MiB.
constexpr double kThumbnailGray = 160;  // Sets off both black and white objects.

void CheckIntact(bool holds, const char* otherwise) {
  if (!holds) throw Error(Error::Code::kDataLoss, otherwise);
}

// With all its color, which the model reads.
std::string CompressPixels(const cv::Mat& bgr) {
  return EncodeJpeg(bgr, kJpegQuality, JpegColor::kFull);
}

cv::Mat ExpandPlane(const std::string& bytes) {
  return DecodeImage(bytes,
                     [](cv::Size size) {
                       CheckIntact(std::max(size.width, size.height) <= kLargestSide,
                                   "it is too large");
                       return 0;
                     })
      .bgr;
}

}  // namespace

StoredView EncodeView(const CutOut& cut_out, std::optional<float> turn_degrees) {
  return {CompressPixels(cut_out.bgr), EncodePng(cut_out.mask), turn_degrees};
}

CutOut DecodeView(const StoredView& view) try {
  CheckIntact(view.pixels_jpeg.size() + view.mask_png.size() <= kMaxViewBytes, "it is too large");
  const float turn = view.turn_degrees.value_or(0);
  CheckIntact(turn >= 0 && turn <= 360, "its turn is not from 0 to 360");
  CutOut cut_out{ExpandPlane(view.pixels_jpeg), {}};
  cv::extractChannel(ExpandPlane(view.mask_png), cut_out.mask, 0);
  CheckIntact(cut_out.mask.size() == cut_out.bgr.size(), "its mask has another size");
  CheckIntact(cv::countNonZero(cut_out.mask > 127) > 0, "its mask is empty");
  return cut_out;
} catch (const Error& error) {
  throw Error(Error::Code::kDataLoss, std::string("it is damaged (") + error.what() + ")");
}

std::optional<CutOut> DecodeIfIntact(const StoredView& view) try {
  return DecodeView(view);
} catch (const Error&) {
  return std::nullopt;
}

std::string EncodeThumbnail(const std::optional<CutOut>& cut_out) {
  cv::Mat picture(cut_out ? cut_out->bgr.size() : cv::Size(kThumbnailSide, kThumbnailSide), CV_8UC3,
                  cv::Scalar::all(kThumbnailGray));
  if (cut_out) {
    cut_out->bgr.copyTo(picture, cut_out->mask);
  } else {
    cv::drawMarker(picture, cv::Point(picture.size() / 2), {}, cv::MARKER_TILTED_CROSS,
                   kThumbnailSide / 2);
  }
  const int side = std::max({picture.cols, picture.rows, kThumbnailSide});
  const cv::Size size(std::max(1, picture.cols * kThumbnailSide / side),
                      std::max(1, picture.rows * kThumbnailSide / side));
  cv::resize(picture, picture, size, 0, 0, cv::INTER_AREA);
  return CompressPixels(picture);
}

}  // namespace ventral
