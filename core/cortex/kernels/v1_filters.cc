#include "core/cortex/kernels/v1_filters.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cortex/kernels/v1_filters.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "core/cortex/kernels/bytes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {

static_assert(kV1Neurons == kDenseNeurons);

// Writes the responses of one row of columns, as two rows of places.
template <typename Dot>
HWY_NOINLINE void FilterRow(Dot dot, const Dense& filters, const uint8_t* pixels, ptrdiff_t pitch,
                            ptrdiff_t columns, float* upper, float* lower) {
  const IntTag d;
  const hn::RebindToFloat<IntTag> df;
  for (size_t lane = 0; lane < kV1Neurons; lane += hn::Lanes(d)) {
    Ints weights[kV1FilterSide][2];  // NOLINT(modernize-avoid-c-arrays): these become registers.
#pragma GCC unroll 16
    for (int i = 0; i < 2 * kV1FilterSide; ++i)
      weights[i / 2][i % 2] = hn::Load(d, &filters.weights()[i].lanes[lane]);
    const auto scale = hn::LoadU(df, &filters.scales()[lane]);
    for (ptrdiff_t x = 0; x < columns; ++x) {
      Ints sums[2][2][2];  // NOLINT(modernize-avoid-c-arrays): [down][across][half of the filter]
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) sums[i / 4][i / 2 % 2][i % 2] = hn::Zero(d);
      const uint8_t* line = pixels + x * kV1Stride;
#pragma GCC unroll 10
      for (int row = 0; row < kV1FilterSide + 2; ++row, line += pitch) {
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < 4; ++i) {
          const Ints four = BroadcastInputs(line + 2 * i);  // Each filter adds up to 0.
          Ints& above = sums[0][i % 2][i / 2];
          Ints& below = sums[1][i % 2][i / 2];
          if (row < kV1FilterSide) above = dot.Add(above, four, weights[row][i / 2]);
          if (row >= 2) below = dot.Add(below, four, weights[row - 2][i / 2]);
        }
      }
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        const Ints sum = hn::Add(sums[i / 2][i % 2][0], sums[i / 2][i % 2][1]);
        hn::Store(hn::Mul(hn::ConvertTo(df, sum), scale), df,
                  (i < 2 ? upper : lower) + (2 * x + i % 2) * kV1Neurons + lane);
      }
    }
  }
}

void FilterPlacesKernel(const Dense& filters, const cv::Mat& bordered, Sheet<float>& responses) {
  WithBestDot([&](auto dot) HWY_ATTR {
    for (int y = 0; y < responses.height(); y += 2) {
      FilterRow(dot, filters, bordered.ptr(2 * y), bordered.step, responses.width() / 2,
                responses.At(0, y), responses.At(0, y + 1));
    }
  });
}

void FilterColumnsKernel(const Dense& filters, const cv::Mat& bordered, Sheet<float>& energies) {
  const hn::CappedTag<float, kFormNeurons> d;
  const ptrdiff_t width = energies.width();
  const ptrdiff_t row = 2 * width * kV1Neurons;
  Buffer<float> responses(2 * row);
  for (int y = 0; y < energies.height(); ++y) {
    WithBestDot([&](auto dot) HWY_ATTR {
      FilterRow(dot, filters, bordered.ptr(kV1Stride * y), bordered.step, width, responses.data(),
                &responses[row]);
    });
    float* energy = energies.At(0, y);
    for (ptrdiff_t x = 0; x < width; ++x) {
      for (ptrdiff_t i = 0; i < kFormNeurons; i += hn::Lanes(d)) {
        auto sum = hn::Zero(d);
#pragma GCC unroll 8
        for (int n = 0; n < 8; ++n) {
          const auto response =
              hn::Load(d, &responses[n / 4 * row + (4 * x + n % 4) * kFormNeurons + i]);
          sum = hn::MulAdd(response, response, sum);
        }
        hn::StoreU(sum, d, energy + x * kFormNeurons + i);
      }
    }
  }
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ventral {

HWY_EXPORT(FilterPlacesKernel);
HWY_EXPORT(FilterColumnsKernel);

void FilterPlaces(const Dense& filters, const cv::Mat& bordered, Sheet<float>& responses) {
  HWY_DYNAMIC_DISPATCH(FilterPlacesKernel)(filters, bordered, responses);
}

void FilterColumns(const Dense& filters, const cv::Mat& bordered, Sheet<float>& energies) {
  HWY_DYNAMIC_DISPATCH(FilterColumnsKernel)(filters, bordered, energies);
}

}  // namespace ventral
#endif
