#pragma once

#include <bit>
#include <opencv2/core/mat.hpp>
#include <string_view>

namespace ventral {

// As image.h's ConvertRawPixels, for 16-bit samples in either byte order.
cv::Mat ConvertRawPixels(std::string_view data, int width, int height, int step,
                         std::string_view encoding, std::endian byte_order);

// Converts a Bayer mosaic that was decoded, at its full size, as a gray picture in BGR. `encoding`
// names the pattern as ROS does.
cv::Mat Demosaic(const cv::Mat& gray_as_bgr, std::string_view encoding);

}  // namespace ventral
