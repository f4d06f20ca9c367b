#include <array>
#include <cstdlib>
#include <cstring>
#include <opencv2/core.hpp>

#include "core/base/error.h"
#include "core/media/image.h"

// The input is a width, a height, a step and an encoding, and then the pixels.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::array kEncodings = {
      "bgr8", "rgb8",  "bgra8",  "rgba8",        "mono8",       "mono16",      "yuyv",
      "uyvy", "nv12",  "nv21",   "bayer_rggb8",  "bayer_bggr8", "bayer_gbrg8", "bayer_grbg8",
      "8UC3", "rgb16", "bgra16", "bayer_rggb16", "other"};
  std::array<int32_t, 4> fields{};
  if (size < sizeof(fields)) return 0;
  std::memcpy(fields.data(), data, sizeof(fields));
  const cv::Size stated(fields[0], fields[1]);
  const std::string_view pixels(reinterpret_cast<const char*>(data) + sizeof(fields),
                                size - sizeof(fields));
  // OpenCV is not instrumented, so a read past the end would not show. Its effect on the result
  // does.
  const auto convert = [&](char beyond) {
    const std::string padded = std::string(pixels) + std::string(256, beyond);
    return ventral::ConvertRawPixels(
        {padded.data(), pixels.size()}, stated.width, stated.height, fields[2],
        kEncodings[static_cast<uint32_t>(fields[3]) % kEncodings.size()]);
  };
  try {
    const cv::Mat bgr = convert('\0');
    if (bgr.size() != stated || bgr.type() != CV_8UC3 ||
        cv::norm(bgr, convert('\xFF'), cv::NORM_INF) != 0)
      std::abort();
  } catch (const ventral::Error&) {
  }
  return 0;
}
