#include "core/media/depth.h"

#include <algorithm>
#include <cstring>

#include "core/base/error.h"
#include "core/media/image.h"
#include "core/media/still/formats.h"

namespace ventral {

cv::Mat1f ConvertRawDepth(std::string_view data, int width, int height, int step,
                          std::string_view encoding, std::endian byte_order) {
  const bool in_meters = encoding == "32FC1";
  Require(in_meters || encoding == "16UC1" || encoding == "mono16",
          "depth must be 16UC1 in millimeters or 32FC1 in meters, not \"" + std::string(encoding) +
              '"');
  Concerning("depth", [&] { CheckPixelCount(width, height); });
  const int64_t sample_bytes = in_meters ? 4 : 2;
  const int64_t row_bytes = width * sample_bytes;
  const int64_t pitch = step == 0 ? row_bytes : step;
  Require(pitch >= row_bytes && std::ssize(data) >= pitch * (height - 1) + row_bytes,
          "the depth image's step or data is too short for its size");
  cv::Mat samples(height, width, in_meters ? CV_32F : CV_16U);
  for (int y = 0; y < height; ++y) std::memcpy(samples.ptr(y), &data[y * pitch], row_bytes);
  if (byte_order != std::endian::native) {
    for (uint8_t* sample = samples.data; sample < samples.dataend; sample += sample_bytes)
      std::reverse(sample, sample + sample_bytes);
  }
  cv::Mat1f meters;
  samples.convertTo(meters, CV_32F, in_meters ? 1 : 1e-3);
  return meters;
}

cv::Mat1f ReadDepthPng(std::string_view png) {
  const cv::Mat samples = Concerning("depth", [&] { return DecodeGray16Png(png); });
  return ConvertRawDepth({samples.ptr<char>(), samples.total() * samples.elemSize()}, samples.cols,
                         samples.rows, 0, "16UC1", std::endian::big);
}

}  // namespace ventral
