#include "core/recognition/warp.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/recognition/warp.cc"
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

void WarpKernel(const cv::Mat& source, const Pose& map, cv::Mat& result, int width) {
  const PixelTag d;
  const hn::RebindToSigned<PixelTag> di;
  const hn::Rebind<float, PixelTag> df;
  const hn::Rebind<uint8_t, PixelTag> d8;
  const auto* pixels = reinterpret_cast<const uint32_t*>(source.data);
  const auto pitch = hn::Set(di, static_cast<int32_t>(source.step));
  const auto bytes = hn::Set(d, 0xFF);
  for (int row = 0; row < result.rows; ++row) {
    const cv::Point2f start = map(cv::Point2f(0, row));
    for (int column = 0; column < width; column += hn::Lanes(d)) {
      // In 256ths of a pixel.
      const auto position = [&](float first, float step, int side) HWY_ATTR {
        const auto at =
            hn::MulAdd(hn::Iota(df, column), hn::Set(df, 256 * step), hn::Set(df, 256 * first));
        return hn::ConvertTo(di, hn::Clamp(at, hn::Zero(df), hn::Set(df, 256 * (side - 1) - 1)));
      };
      const auto x = position(start.x, map.linear(0, 0), source.cols);
      const auto y = position(start.y, map.linear(1, 0), source.rows);
      const auto top = hn::Add(hn::Mul(hn::ShiftRight<8>(y), pitch),
                               hn::Mul(hn::ShiftRight<8>(x), hn::Set(di, 3)));
      const auto bottom = hn::Add(top, pitch);
      // The right pixel is read with the byte before it, as the last has none to spare after it.
      const auto top_left = hn::GatherOffset(d, pixels, top);
      const auto top_right = hn::GatherOffset(d, pixels, hn::Add(top, hn::Set(di, 2)));
      const auto bottom_left = hn::GatherOffset(d, pixels, bottom);
      const auto bottom_right = hn::GatherOffset(d, pixels, hn::Add(bottom, hn::Set(di, 2)));
      const auto blend = [&](int shift) HWY_ATTR {
        const auto two = [&](Pixels four, int by) HWY_ATTR {
          return hn::And(hn::ShiftRightSame(four, by), hn::Set(d, 0xFF00FF));
        };
        const auto down = hn::And(hn::BitCast(d, y), bytes);
        return Blend(Blend(two(top_left, shift), two(bottom_left, shift), down),
                     Blend(two(top_right, shift + 8), two(bottom_right, shift + 8), down),
                     hn::And(hn::BitCast(d, x), bytes));
      };
      const Pixels blue_red = blend(0);
      hn::StoreInterleaved3(
          hn::U8FromU32(hn::And(blue_red, bytes)), hn::U8FromU32(hn::And(blend(8), bytes)),
          hn::U8FromU32(hn::ShiftRight<16>(blue_red)), d8, result.ptr(row, column));
    }
  }
}

cv::Mat WarpWhole(const cv::Mat& source, const Pose& map, cv::Size size) {
  cv::Mat result(size.height, static_cast<int>(hwy::RoundUpTo(size.width, kMostLanes)), CV_8UC3);
  WarpKernel(source, map, result, size.width);
  return result.colRange(0, size.width);
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ventral {

HWY_EXPORT(WarpWhole);

cv::Mat WarpBgr(const cv::Mat& source, const Pose& map, cv::Size size) {
  return HWY_DYNAMIC_DISPATCH(WarpWhole)(source, map, size);
}

}  // namespace ventral
#endif
