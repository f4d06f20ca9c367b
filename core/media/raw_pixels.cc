#include "core/media/raw_pixels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/media/image.h"

namespace ventral {
namespace {

enum class RawLayout {
  kPacked,
  kSixteenBits,
  kSharedInPairs,   // 4:2:2: two pixels in a row share their color.
  kSharedInBlocks,  // 4:2:0: half as many rows of color follow the rows of brightness.
};

constexpr int kAlreadyBgr = -1;

struct RawEncoding {
  std::string_view name;
  int bytes_per_pixel;
  int conversion;
  RawLayout layout = RawLayout::kPacked;
};

// OpenCV names a Bayer pattern after its second row and column, ROS after its first.
constexpr auto kRawEncodings = std::to_array<RawEncoding>({
    {"bgr8", 3, kAlreadyBgr},
    {"rgb8", 3, cv::COLOR_RGB2BGR},
    {"bgra8", 4, cv::COLOR_BGRA2BGR},
    {"rgba8", 4, cv::COLOR_RGBA2BGR},
    {"mono8", 1, cv::COLOR_GRAY2BGR},
    {"8UC1", 1, cv::COLOR_GRAY2BGR},
    {"8UC3", 3, kAlreadyBgr},
    {"8UC4", 4, cv::COLOR_BGRA2BGR},
    {"bgr16", 6, kAlreadyBgr, RawLayout::kSixteenBits},
    {"rgb16", 6, cv::COLOR_RGB2BGR, RawLayout::kSixteenBits},
    {"bgra16", 8, cv::COLOR_BGRA2BGR, RawLayout::kSixteenBits},
    {"rgba16", 8, cv::COLOR_RGBA2BGR, RawLayout::kSixteenBits},
    {"mono16", 2, cv::COLOR_GRAY2BGR, RawLayout::kSixteenBits},
    {"16UC1", 2, cv::COLOR_GRAY2BGR, RawLayout::kSixteenBits},
    {"16UC3", 6, kAlreadyBgr, RawLayout::kSixteenBits},
    {"16UC4", 8, cv::COLOR_BGRA2BGR, RawLayout::kSixteenBits},
    {"yuyv", 2, cv::COLOR_YUV2BGR_YUYV, RawLayout::kSharedInPairs},
    {"yuv422_yuy2", 2, cv::COLOR_YUV2BGR_YUYV, RawLayout::kSharedInPairs},
    {"uyvy", 2, cv::COLOR_YUV2BGR_UYVY, RawLayout::kSharedInPairs},
    {"yuv422", 2, cv::COLOR_YUV2BGR_UYVY, RawLayout::kSharedInPairs},
    {"nv12", 1, cv::COLOR_YUV2BGR_NV12, RawLayout::kSharedInBlocks},
    {"nv21", 1, cv::COLOR_YUV2BGR_NV21, RawLayout::kSharedInBlocks},
    {"bayer_rggb8", 1, cv::COLOR_BayerBG2BGR},
    {"bayer_bggr8", 1, cv::COLOR_BayerRG2BGR},
    {"bayer_gbrg8", 1, cv::COLOR_BayerGR2BGR},
    {"bayer_grbg8", 1, cv::COLOR_BayerGB2BGR},
    {"bayer_rggb16", 2, cv::COLOR_BayerBG2BGR, RawLayout::kSixteenBits},
    {"bayer_bggr16", 2, cv::COLOR_BayerRG2BGR, RawLayout::kSixteenBits},
    {"bayer_gbrg16", 2, cv::COLOR_BayerGR2BGR, RawLayout::kSixteenBits},
    {"bayer_grbg16", 2, cv::COLOR_BayerGB2BGR, RawLayout::kSixteenBits},
});

const RawEncoding& FindRawEncoding(std::string_view name) {
  const auto* found = std::ranges::find(kRawEncodings, name, &RawEncoding::name);
  if (found != kRawEncodings.end()) return *found;
  std::string known;
  for (const RawEncoding& encoding : kRawEncodings) {
    known += (known.empty() ? "" : ", ") + std::string(encoding.name);
  }
  throw Error(Error::Code::kInvalidArgument,
              "the encoding \"" + std::string(name) + "\" is not one of " + known);
}

cv::Mat ReadSamples(const cv::Mat& byte_pairs, std::endian byte_order) {
  cv::Mat samples(byte_pairs.size(), CV_16UC(byte_pairs.channels() / 2));
  const int high = byte_order == std::endian::big ? 0 : 1;
  const int row_samples = samples.cols * samples.channels();
  for (int y = 0; y < samples.rows; ++y) {
    const uint8_t* pairs = byte_pairs.ptr(y);
    auto* row = samples.ptr<uint16_t>(y);
    for (int i = 0; i < row_samples; ++i)
      row[i] = pairs[2 * i + high] << 8 | pairs[2 * i + 1 - high];
  }
  return samples;
}

// The mean of the brightest samples, but for the very brightest and for alpha. Unlike a maximum or
// a quantile, it hardly moves with any one sample.
double HighlightLevel(const cv::Mat& samples) {
  constexpr double kHotShare = 0.001;        // More than a sensor has of stuck pixels.
  constexpr double kHighlightShare = 0.004;  // A small bright object, 35 pixels wide in VGA.
  const int channels = samples.channels();
  const int colors = std::min(channels, 3);
  const auto pixels = static_cast<int64_t>(samples.total());
  const auto* values = samples.ptr<uint16_t>();
  std::vector<int> counts(1 << 16);
  for (int64_t pixel = 0; pixel < pixels; ++pixel) {
    for (int color = 0; color < colors; ++color) ++counts[values[pixel * channels + color]];
  }
  const double first = std::floor(kHotShare * pixels * colors);
  const double last = first + std::ceil(kHighlightShare * pixels * colors);
  double sum = 0;
  double rank = 0;
  for (int value = std::ssize(counts) - 1; rank < last; rank += counts[value--])
    sum += value * (std::clamp(rank + counts[value], first, last) - std::clamp(rank, first, last));
  return sum / (last - first);
}

// Cameras put 10, 12 or 14 bits in the low end of the 16 and do not say so. A picture whose
// highlights lie in the upper half of one of those ranges gets that range. In between, the range
// grows as the square of the level, which joins one to the next without a jump.
double FullRange(double highlight_level) {
  double range = 1 << 10;
  while (highlight_level >= 2 * range) range *= 4;
  return std::max(range, highlight_level * highlight_level / range);
}

cv::Mat ToEightBits(const cv::Mat& samples) {
  constexpr double kRoundDown = 0.5 / 256 - 0.5;
  cv::Mat bytes;
  samples.convertTo(bytes, CV_8U, 256 / FullRange(HighlightLevel(samples)), kRoundDown);
  return bytes;
}

}  // namespace

cv::Mat ConvertRawPixels(std::string_view data, int width, int height, int step,
                         std::string_view encoding) {
  return ConvertRawPixels(data, width, height, step, encoding, std::endian::little);
}

cv::Mat ConvertRawPixels(std::string_view data, int width, int height, int step,
                         std::string_view encoding, std::endian byte_order) {
  const RawEncoding& format = FindRawEncoding(encoding);
  CheckPixelCount(width, height);
  const auto refuse = [&](const std::string& cause) {
    return Error(Error::Code::kInvalidArgument, "a " + std::to_string(width) + " x " +
                                                    std::to_string(height) + " frame in " +
                                                    std::string(encoding) + " needs " + cause);
  };
  const bool blocks = format.layout == RawLayout::kSharedInBlocks;
  const bool shared = blocks || format.layout == RawLayout::kSharedInPairs;
  // The last color of an odd side is shared by one pixel less, as FFmpeg lays it out.
  const cv::Size even(width + (shared ? width % 2 : 0), height + (blocks ? height % 2 : 0));
  const int row_bytes = (blocks ? width : even.width) * format.bytes_per_pixel;
  if (step == 0) step = row_bytes;
  if (step < row_bytes) {
    throw refuse("a step of at least " + std::to_string(row_bytes) + " bytes, not " +
                 std::to_string(step));
  }
  const int color_step = std::max(step, even.width);
  const int64_t needed =
      blocks ? int64_t{step} * height + int64_t{color_step} * (even.height / 2 - 1) + even.width
             : int64_t{step} * (height - 1) + row_bytes;
  if (std::ssize(data) < needed) {
    throw refuse(std::to_string(needed) + " bytes, but has " + std::to_string(data.size()));
  }

  // cv::Mat has no read-only form; nothing below writes to it.
  char* bytes = const_cast<char*>(data.data());
  cv::Mat raw(height, row_bytes / format.bytes_per_pixel, CV_8UC(format.bytes_per_pixel), bytes,
              step);
  if (format.layout == RawLayout::kSixteenBits) raw = ToEightBits(ReadSamples(raw, byte_order));
  if (format.conversion == kAlreadyBgr) return raw.clone();
  if (blocks) {
    cv::Mat brightness;
    cv::copyMakeBorder(raw, brightness, 0, even.height - height, 0, even.width - width,
                       cv::BORDER_REPLICATE);
    brightness.push_back(
        cv::Mat(even.height / 2, even.width, CV_8U, bytes + int64_t{step} * height, color_step));
    raw = brightness;
  }
  cv::Mat bgr;
  cv::cvtColor(raw, bgr, format.conversion);
  return bgr({0, 0, width, height});
}

cv::Mat Demosaic(const cv::Mat& gray_as_bgr, std::string_view encoding) {
  if (!encoding.starts_with("bayer_")) {
    throw Error(Error::Code::kInvalidArgument,
                "\"" + std::string(encoding) + "\" is not a Bayer encoding, such as bayer_rggb8");
  }
  cv::Mat mosaic;
  cv::extractChannel(gray_as_bgr, mosaic, 0);
  cv::Mat bgr;
  cv::cvtColor(mosaic, bgr, FindRawEncoding(encoding).conversion);
  return bgr;
}

}  // namespace ventral
