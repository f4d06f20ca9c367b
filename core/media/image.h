#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string_view>

namespace ventral {

// An upright picture.
struct Image {
  cv::Mat bgr;    // CV_8UC3.
  cv::Mat alpha;  // CV_8UC1, or empty when the picture is opaque.
};

// Decodes a still by its content. Throws Error with the cause for anything damaged or unsupported.
Image DecodeImage(std::string_view bytes);
Image ReadImage(const std::filesystem::path& path);

// Converts raw pixels, laid out as in ROS's sensor_msgs/Image, to BGR. `step` is in bytes.
cv::Mat ConvertRawPixels(std::string_view data, int width, int height, int step,
                         std::string_view encoding);

}  // namespace ventral
