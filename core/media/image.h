#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace ventral {

// The most pixels in a still or a frame. Leaves room above a 50-megapixel phone photo.
inline constexpr int64_t kMaxPixels = 64'000'000;
// An uncompressed still of that many, with four 16-bit channels.
inline constexpr int64_t kMaxStillBytes = 8 * kMaxPixels;

// Throws Error unless the size is positive and within kMaxPixels.
void CheckPixelCount(int64_t width, int64_t height);

// An upright picture, in sRGB.
struct Image {
  cv::Mat bgr;         // CV_8UC3.
  cv::Mat alpha;       // CV_8UC1, or empty when the picture is opaque.
  cv::Size full_size;  // The upright size in the file, which `bgr` has unless it was reduced.

  // On gray. What lies under transparent pixels is no part of the picture, and can be anything.
  [[nodiscard]] cv::Mat Flat() const;
};

// Decodes a still by its content. Throws Error with the cause for anything damaged or unsupported.
// With `enough_side` above 0, a JPEG is decoded faster at 1/2, 1/4 or 1/8 of its size, as long as
// its longest side keeps that many pixels.
Image DecodeImage(std::string_view bytes, int enough_side = 0);
// The same, where that depends on the size in the header, which may be sideways. `enough_side` can
// also throw, to refuse the picture before it is decoded.
Image DecodeImage(std::string_view bytes, const std::function<int(cv::Size)>& enough_side);
Image ReadImage(const std::filesystem::path& path, int enough_side = 0);

// A still's file, as it is. Throws Error, naming it, if it is missing, empty or past the limit.
std::string ReadStillFile(const std::filesystem::path& path);

// Converts raw pixels, laid out as in ROS's sensor_msgs/Image, to BGR. `step` is in bytes, and 0
// means rows without padding.
cv::Mat ConvertRawPixels(std::string_view data, int width, int height, int step,
                         std::string_view encoding);

enum class JpegColor { kHalved, kFull };  // Its resolution.

// Takes 8-bit gray or BGR.
std::string EncodeJpeg(const cv::Mat& pixels, int quality = 92,
                       JpegColor color = JpegColor::kHalved);

// Takes 8-bit gray, BGR or BGRA.
std::string EncodePng(const cv::Mat& pixels);

// Writes a JPEG or a PNG, as the path's extension says.
void WriteImage(const std::filesystem::path& path, const cv::Mat& pixels);

}  // namespace ventral
