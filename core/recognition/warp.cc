#include "core/recognition/warp.h"

#include <algorithm>
#include <cstring>

namespace ventral {
namespace {

using EightBytes = uint8_t __attribute__((vector_size(8)));
using EightWords = uint16_t __attribute__((vector_size(16)));

constexpr int kFractionBits = 16;

// Two neighboring pixels, in the first six lanes. The last pair of a row has no bytes to spare
// after it, so it is read with those before it.
EightWords ReadPair(const uint8_t* pixel, bool last) {
  uint64_t bits = 0;
  std::memcpy(&bits, last ? pixel - 2 : pixel, sizeof(bits));
  if (last) bits >>= 16U;
  return __builtin_convertvector(reinterpret_cast<EightBytes>(bits), EightWords);
}

// `share` is b's, out of 256.
EightWords Blend(EightWords a, EightWords b, uint16_t share) {
  return ((a << 8) + (b - a) * share + 128) >> 8;
}

}  // namespace

cv::Mat WarpBgr(const cv::Mat& source, const Pose& map, cv::Size size) {
  const auto fixed = [](float value) { return static_cast<int64_t>(value * (1 << kFractionBits)); };
  const int64_t most_x = fixed(source.cols - 1) - 1;
  const int64_t most_y = fixed(source.rows - 1) - 1;
  const int64_t step_x = fixed(map.linear(0, 0));
  const int64_t step_y = fixed(map.linear(1, 0));
  const uint8_t* pixels = source.data;
  const size_t pitch = source.step;
  const int64_t last_pair = source.cols - 2;
  cv::Mat result(size.height + 1, size.width, CV_8UC3);  // Each pixel is written with a spare byte.
  for (int row = 0; row < size.height; ++row) {
    const cv::Point2f start = map(cv::Point2f(0, row));
    int64_t at_x = fixed(start.x);
    int64_t at_y = fixed(start.y);
    uint8_t* out = result.ptr(row);
    for (int column = 0; column < size.width; ++column, at_x += step_x, at_y += step_y, out += 3) {
      const int64_t x = std::clamp<int64_t>(at_x, 0, most_x);
      const int64_t y = std::clamp<int64_t>(at_y, 0, most_y);
      const uint8_t* corner = pixels + (y >> kFractionBits) * pitch + (x >> kFractionBits) * 3;
      const bool last = x >> kFractionBits == last_pair;
      const EightWords pair =
          Blend(ReadPair(corner, last), ReadPair(corner + pitch, last), (y >> 8) & 255);
      const EightWords right = __builtin_shufflevector(pair, EightWords{}, 3, 4, 5, 6, 7, 8, 9, 10);
      const EightBytes color =
          __builtin_convertvector(Blend(pair, right, (x >> 8) & 255), EightBytes);
      std::memcpy(out, &color, 4);
    }
  }
  return result.rowRange(0, size.height);
}

}  // namespace ventral
