#pragma once

#include <bit>
#include <opencv2/core/mat.hpp>
#include <string_view>

// Depth images, as meters. Where a sensor measured nothing, it leaves 0, NaN or an infinity.
namespace ventral {

// From 16UC1 or mono16 in millimeters, or 32FC1 in meters, laid out as in ROS's sensor_msgs/Image.
cv::Mat1f ConvertRawDepth(std::string_view data, int width, int height, int step,
                          std::string_view encoding, std::endian byte_order);

// From a 16-bit gray PNG in millimeters.
cv::Mat1f ReadDepthPng(std::string_view png);

}  // namespace ventral
