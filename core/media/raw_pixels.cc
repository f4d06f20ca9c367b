#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <string>

#include "core/error.h"
#include "core/media/image.h"

namespace ventral {
namespace {

enum class RawLayout {
  kPacked,
  kLittleEndian16,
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
    {"mono16", 2, cv::COLOR_GRAY2BGR, RawLayout::kLittleEndian16},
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

// Cameras put 10, 12 or 14 bits in the low end of the 16, whose high byte alone would be black.
cv::Mat ToEightBits(const cv::Mat& byte_pairs) {
  const cv::Mat aligned = byte_pairs.clone();
  const cv::Mat values(aligned.size(), CV_16U, aligned.data);
  const double brightest = cv::norm(values, cv::NORM_INF);
  int range = 1 << 10;
  while (brightest >= range) range *= 4;
  cv::Mat gray;
  values.convertTo(gray, CV_8U, 256.0 / range, 0.5 / 256 - 0.5);  // Rounds down.
  return gray;
}

}  // namespace

cv::Mat ConvertRawPixels(std::string_view data, int width, int height, int step,
                         std::string_view encoding) {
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
  if (format.conversion == kAlreadyBgr) return raw.clone();
  if (format.layout == RawLayout::kLittleEndian16) raw = ToEightBits(raw);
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

}  // namespace ventral
