#include "core/base/geometry/warp.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/base/geometry/warp.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kMostLanes = 16;
using PixelTag = hn::CappedTag<uint32_t, kMostLanes>;
using Pixels = hn::Vec<PixelTag>;

// Blends two channels at once, one in each half of a lane. `share` is b's, out of 256.
HWY_INLINE Pixels Blend(Pixels a, Pixels b, Pixels share) {
  const PixelTag d;
  const auto rest = hn::Sub(hn::Set(d, 256), share);
  const auto sum = hn::Add(hn::Add(hn::Mul(a, rest), hn::Mul(b, share)), hn::Set(d, 0x800080));
  return hn::And(hn::ShiftRight<8>(sum), hn::Set(d, 0xFF00FF));
}

// Each offset's pixel and the next, and the two below them, by plain loads: AMD processors gather
// slowly. The upper ones start their eight bytes and the lower ones end theirs, to stay within the
// picture.
HWY_INLINE void FetchCorners(const cv::Mat& source, std::span<const int32_t> offsets,
                             uint32_t* corners) {
  const uint8_t* top = source.data;
  const uint8_t* bottom = top + source.step - 2;
  const size_t count = offsets.size();
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    const int32_t at = offsets[i];
    std::memcpy(&corners[2 * i], top + at, sizeof(uint64_t));
    std::memcpy(&corners[2 * (count + i)], bottom + at, sizeof(uint64_t));
  }
}

// The networks push the picture out of the cache, and the processor does not foresee these rows.
HWY_INLINE void Prefetch(const cv::Mat& source, std::span<const int32_t> offsets, ptrdiff_t ahead) {
  constexpr size_t kPixelsPerLine = 8;
  const ptrdiff_t last = source.step * (source.rows - 1) - 1;
  for (size_t i = 0; i < offsets.size(); i += kPixelsPerLine) {
    const uint8_t* top = source.data + std::clamp<ptrdiff_t>(offsets[i] + ahead, 0, last);
    __builtin_prefetch(top);
    __builtin_prefetch(top + source.step);
  }
}

// Positions in the source are in 16.16 fixed point, so that every instruction set agrees.
void WarpKernel(const cv::Mat& source, std::span<const cv::Point> row_starts, cv::Point step,
                ptrdiff_t ahead, cv::Mat& result) {
  const PixelTag d;
  const hn::RebindToSigned<PixelTag> di;

  const hn::Rebind<uint8_t, PixelTag> d8;
  const auto pitch = hn::Set(di, static_cast<int32_t>(source.step));
  const auto bytes = hn::Set(d, 0xFF);
  const size_t columns = result.cols;
  std::vector<int32_t> offsets(columns);
  std::vector<uint32_t> corners(4 * columns);
  for (int row = 0; row < result.rows; ++row) {
    // In 256ths of a pixel.
    const auto position = [&](int column, int first, int each, int side) HWY_ATTR {
      const auto at = hn::Add(hn::Mul(hn::Iota(di, column), hn::Set(di, each)), hn::Set(di, first));
      return hn::Clamp(hn::ShiftRight<8>(at), hn::Zero(di), hn::Set(di, 256 * (side - 1) - 1));
    };
    for (size_t column = 0; column < columns; column += hn::Lanes(d)) {
      const auto x = position(column, row_starts[row].x, step.x, source.cols);
      const auto y = position(column, row_starts[row].y, step.y, source.rows);
      hn::StoreU(hn::Add(hn::Mul(hn::ShiftRight<8>(y), pitch),
                         hn::Mul(hn::ShiftRight<8>(x), hn::Set(di, 3))),
                 di, &offsets[column]);
    }
    Prefetch(source, offsets, ahead);
    FetchCorners(source, offsets, corners.data());
    for (size_t column = 0; column < columns; column += hn::Lanes(d)) {
      const auto x = position(column, row_starts[row].x, step.x, source.cols);
      const auto y = position(column, row_starts[row].y, step.y, source.rows);
      Pixels top_left;
      Pixels top_end;
      Pixels bottom_start;
      Pixels bottom_end;
      hn::LoadInterleaved2(d, &corners[2 * column], top_left, top_end);
      hn::LoadInterleaved2(d, &corners[2 * (columns + column)], bottom_start, bottom_end);
      const auto top_right = hn::Or(hn::ShiftRight<24>(top_left), hn::ShiftLeft<8>(top_end));
      const auto bottom_left =
          hn::Or(hn::ShiftRight<16>(bottom_start), hn::ShiftLeft<16>(bottom_end));
      const auto blend = [&](int shift) HWY_ATTR __attribute__((always_inline)) {
        const auto two = [&](Pixels four, int by) HWY_ATTR {
          return hn::And(hn::ShiftRightSame(four, by), hn::Set(d, 0xFF00FF));
        };
        const auto down = hn::And(hn::BitCast(d, y), bytes);
        return Blend(Blend(two(top_left, shift), two(bottom_left, shift), down),
                     Blend(two(top_right, shift), two(bottom_end, shift + 8), down),
                     hn::And(hn::BitCast(d, x), bytes));
      };
      const Pixels blue_red = blend(0);
      hn::StoreInterleaved3(
          hn::U8FromU32(hn::And(blue_red, bytes)), hn::U8FromU32(hn::And(blend(8), bytes)),
          hn::U8FromU32(hn::ShiftRight<16>(blue_red)), d8, result.ptr(row, column));
    }
  }
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ventral {

HWY_EXPORT(WarpKernel);

cv::Mat WarpBgr(const cv::Mat& source, const Pose& map, cv::Size size) {
  const auto fixed = [](float value) {
    constexpr float kFurthest = 32'767;
    return static_cast<int>(std::clamp(value, -kFurthest, kFurthest) * (1 << 16));
  };
  std::vector<cv::Point> row_starts(size.height);
  for (int row = 0; row < size.height; ++row) {
    const cv::Point2f start = map(cv::Point2f(0, row));
    row_starts[row] = {fixed(start.x), fixed(start.y)};
  }
  const auto whole_vectors =
      static_cast<int>(hwy::RoundUpTo(size.width, HWY_NAMESPACE::kMostLanes));
  cv::Mat result(size.height, whole_vectors, CV_8UC3);
  constexpr float kRowsAhead = 3;
  const cv::Point next(map.linear * cv::Point2f(0, kRowsAhead));
  const ptrdiff_t ahead = next.y * static_cast<ptrdiff_t>(source.step) + ptrdiff_t{3} * next.x;
  HWY_DYNAMIC_DISPATCH(WarpKernel)
  (source, row_starts, {fixed(map.linear(0, 0)), fixed(map.linear(1, 0))}, ahead, result);
  return result.colRange(0, size.width);
}

}  // namespace ventral
#endif
