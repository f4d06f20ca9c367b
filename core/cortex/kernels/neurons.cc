#include "core/cortex/kernels/neurons.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cortex/kernels/neurons.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using WideTag = hn::CappedTag<float, 16>;
using FormTag = hn::CappedTag<float, kFormNeurons>;

// Rounds and clamps to 0..255.
template <typename Tag>
HWY_INLINE void StoreBytes(Tag /*d*/, hn::Vec<Tag> values, uint8_t* bytes) {
  const hn::Rebind<uint8_t, Tag> d8;
  hn::StoreU(hn::DemoteTo(d8, hn::NearestInt(values)), d8, bytes);
}

// sqrt(R), where R = L^2 / var(L). As sqrt(a / b) = a / sqrt(a * b), it has a fast instruction.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> RootOfResponse(Tag d, hn::Vec<Tag> energy, hn::Vec<Tag> variance) {
  const auto tiny = hn::Set(d, 1e-20F);  // Keeps 0 / 0 at 0.
  return hn::Mul(energy, hn::ApproximateReciprocalSqrt(hn::MulAdd(energy, variance, tiny)));
}

void DivideKernel(const float* energies, size_t count, float* variances) {
  const WideTag d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto root = RootOfResponse(d, hn::LoadU(d, energies + i), hn::LoadU(d, variances + i));
    hn::StoreU(hn::Mul(root, root), d, variances + i);
  }
}

float WeighFieldKernel(const float* weights, const float* field, int width, int rows,
                       size_t pitch) {
  const WideTag d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  // A row's last vector overlaps the one before it; the lanes that they share are masked out.
  const int last = width - lanes;
  const auto repeated = hn::FirstN(d, (lanes - width % lanes) % lanes);
  auto sum = hn::Zero(d);
  for (int row = 0; row < rows; ++row, weights += width, field += pitch) {
    auto part = hn::IfThenZeroElse(
        repeated, hn::Mul(hn::LoadU(d, weights + last), hn::LoadU(d, field + last)));
    for (int i = 0; i < last; i += lanes)
      part = hn::MulAdd(hn::LoadU(d, weights + i), hn::LoadU(d, field + i), part);
    sum = hn::Add(sum, part);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

void PoolRectifiedKernel(const float* responses, int count, int pool, int neurons,
                         float* energies) {
  const WideTag d;
  for (ptrdiff_t column = 0; column < count; ++column) {
    for (ptrdiff_t i = 0; i < neurons; i += hn::Lanes(d)) {
      auto sum = hn::Zero(d);
      for (ptrdiff_t row = column * pool; row < (column + 1) * pool; ++row) {
        const auto response = hn::Max(hn::LoadU(d, responses + row * neurons + i), hn::Zero(d));
        sum = hn::MulAdd(response, response, sum);
      }
      hn::StoreU(sum, d, energies + column * neurons + i);
    }
  }
}

void PoolQuadratureKernel(const float* responses, int count, int pool, float* energies) {
  const FormTag d;
  for (ptrdiff_t column = 0; column < count; ++column) {
    for (ptrdiff_t i = 0; i < kFormNeurons; i += hn::Lanes(d)) {
      auto sum = hn::Zero(d);
      for (ptrdiff_t row = 2 * column * pool; row < 2 * (column + 1) * pool; ++row) {
        const auto response = hn::LoadU(d, responses + row * kFormNeurons + i);
        sum = hn::MulAdd(response, response, sum);
      }
      hn::StoreU(sum, d, energies + column * kFormNeurons + i);
    }
  }
}

void MeanEnergiesKernel(const Sheet<float>& energies, Sheet<float>& means) {
  const FormTag d;
  const int neurons = energies.neurons();
  const float share = 1.0F / neurons;
  for (int y = 0; y < energies.height(); ++y) {
    const float* column = energies.At(0, y);
    float* mean = means.At(0, y);
    for (int x = 0; x < energies.width(); ++x, column += neurons) {
      auto sum = hn::Zero(d);
      for (int i = 0; i < neurons; i += hn::Lanes(d)) sum = hn::Add(sum, hn::LoadU(d, column + i));
      mean[x] = hn::GetLane(hn::SumOfLanes(d, sum)) * share;
    }
  }
}

template <typename Tag>
HWY_INLINE void NormalizeWith(Tag d, const Sheet<float>& energies, const Sheet<float>& means,
                              const HorizontalWeights& horizontal, float gain,
                              Sheet<uint8_t>& output) {
  const ptrdiff_t neurons = energies.neurons();
  const ptrdiff_t output_neurons = output.neurons();
  const ptrdiff_t pitch = means.width() + 2;
  const int width = energies.width();
  const auto own_share = hn::Set(d, 1.0F / neurons);
  for (int y = 0; y < energies.height(); ++y) {
    const float* around = means.At(-1, y - 1);
    for (ptrdiff_t i = 0; i < neurons; i += hn::Lanes(d)) {
      // A copy, which the stores below cannot alias, stays in registers.
      alignas(64) std::array<std::array<float, 16>, kHorizontalColumns> h;
#pragma GCC unroll 9
      for (int n = 0; n < kHorizontalColumns; ++n) {
        hn::Store(hn::LoadU(d, &horizontal.weights[n * neurons + i]), d, h[n].data());
      }
      const auto floor = hn::LoadU(d, horizontal.floors.data() + i);
      const auto own = hn::Mul(hn::Load(d, h[kHorizontalColumns / 2].data()), own_share);
      const float* row = energies.At(0, y) + i;
      uint8_t* output_row = output.At(0, y) + i;
      for (int x = 0; x < width; ++x) {
        const auto energy = hn::LoadU(d, row + x * neurons);
        auto variance = hn::NegMulAdd(own, energy, floor);
#pragma GCC unroll 9
        for (int n = 0; n < kHorizontalColumns; ++n) {
          variance = hn::MulAdd(hn::Load(d, h[n].data()),
                                hn::Set(d, around[n / 3 * pitch + n % 3 + x]), variance);
        }
        StoreBytes(d, hn::Mul(RootOfResponse(d, energy, variance), hn::Set(d, gain)),
                   output_row + x * output_neurons);
      }
    }
  }
}

void NormalizeKernel(const Sheet<float>& energies, const Sheet<float>& means,
                     const HorizontalWeights& horizontal, float gain, Sheet<uint8_t>& output) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the two tags are one type where vectors are short.
  if (energies.neurons() == kFormNeurons) {
    NormalizeWith(FormTag(), energies, means, horizontal, gain, output);
  } else {
    NormalizeWith(WideTag(), energies, means, horizontal, gain, output);
  }
}

void RespondToColorKernel(const cv::Mat& colors, Sheet<uint8_t>& v1) {
  // Each neuron is gain * max(0, weights . bgr) / (b + g + r + half), so `half` is the intensity at
  // which it reaches half strength. For the opponent pairs it keeps noise in the dark from
  // counting.
  using Row = std::array<float, kFormNeurons>;
  static constexpr Row kBlue{0, 0, -1, 1, 1, -1, 1, 1};
  static constexpr Row kGreen{-1, 1, 1, -1, 0, 0, 1, 1};
  static constexpr Row kRed{1, -1, 0, 0, -1, 1, 1, 1};
  static constexpr Row kHalf{40, 40, 40, 40, 40, 40, 500, 80};
  static constexpr Row kGain{400, 400, 400, 400, 400, 400, 400, 270};
  const FormTag d;
  for (int y = 0; y < colors.rows; ++y) {
    const auto* pixel = colors.ptr<cv::Vec3b>(y);
    uint8_t* column = v1.At(0, y) + kFormNeurons;
    for (int x = 0; x < colors.cols; ++x, column += kV1Neurons) {
      const auto blue = hn::Set(d, pixel[x][0]);
      const auto green = hn::Set(d, pixel[x][1]);
      const auto red = hn::Set(d, pixel[x][2]);
      const auto intensity = hn::Add(hn::Add(blue, green), red);
      for (size_t i = 0; i < kFormNeurons; i += hn::Lanes(d)) {
        auto sum = hn::Mul(blue, hn::LoadU(d, &kBlue[i]));
        sum = hn::MulAdd(green, hn::LoadU(d, &kGreen[i]), sum);
        sum = hn::MulAdd(red, hn::LoadU(d, &kRed[i]), sum);
        sum = hn::Mul(sum, hn::LoadU(d, &kGain[i]));
        StoreBytes(d, hn::Div(sum, hn::Add(intensity, hn::LoadU(d, &kHalf[i]))), column + i);
      }
    }
  }
}

void MakeCellsKernel(const float* values, int count, Cell* cells) {
  const WideTag d;
  const auto limit = hn::Set(d, kCellZero - 1);
  for (int c = 0; c < count; ++c, values += kCellNumbers) {
    auto squares = hn::Set(d, 1e-20F);
    for (size_t i = 0; i < kCellNumbers; i += hn::Lanes(d)) {
      squares = hn::MulAdd(hn::LoadU(d, values + i), hn::LoadU(d, values + i), squares);
    }
    const auto scale = hn::Set(d, kCellLength / std::sqrt(hn::GetLane(hn::SumOfLanes(d, squares))));
    for (size_t i = 0; i < kCellNumbers; i += hn::Lanes(d)) {
      const auto number =
          hn::Clamp(hn::Mul(hn::LoadU(d, values + i), scale), hn::Neg(limit), limit);
      StoreBytes(d, hn::Add(number, hn::Set(d, kCellZero)), &cells[c].numbers[i]);
    }
  }
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ventral {

HWY_EXPORT(DivideKernel);
HWY_EXPORT(WeighFieldKernel);
HWY_EXPORT(PoolRectifiedKernel);
HWY_EXPORT(PoolQuadratureKernel);
HWY_EXPORT(MeanEnergiesKernel);
HWY_EXPORT(NormalizeKernel);
HWY_EXPORT(RespondToColorKernel);
HWY_EXPORT(MakeCellsKernel);

void PoolRectified(const float* responses, int count, int pool, int neurons, float* energies) {
  HWY_DYNAMIC_DISPATCH(PoolRectifiedKernel)(responses, count, pool, neurons, energies);
}

void PoolQuadrature(const float* responses, int count, int pool, float* energies) {
  HWY_DYNAMIC_DISPATCH(PoolQuadratureKernel)(responses, count, pool, energies);
}

Sheet<float> MeanEnergies(const Sheet<float>& energies) {
  const int width = energies.width();
  const int height = energies.height();
  Sheet<float> means(width, height, 1);
  HWY_DYNAMIC_DISPATCH(MeanEnergiesKernel)(energies, means);
  for (int y = 0; y < height; ++y) {
    *means.At(-1, y) = *means.At(0, y);
    *means.At(width, y) = *means.At(width - 1, y);
  }
  std::copy_n(means.At(-1, 0), width + 2, means.At(-1, -1));
  std::copy_n(means.At(-1, height - 1), width + 2, means.At(-1, height));
  return means;
}

void Normalize(const Sheet<float>& energies, const HorizontalWeights& horizontal, float gain,
               Sheet<uint8_t>& output) {
  HWY_DYNAMIC_DISPATCH(NormalizeKernel)(energies, MeanEnergies(energies), horizontal, gain, output);
}

void Divide(const float* energies, size_t count, float* variances) {
  HWY_DYNAMIC_DISPATCH(DivideKernel)(energies, count, variances);
}

float WeighField(const float* weights, const float* field, int width, int rows, size_t pitch) {
  return HWY_DYNAMIC_DISPATCH(WeighFieldKernel)(weights, field, width, rows, pitch);
}

void RespondToColor(const cv::Mat& colors, Sheet<uint8_t>& v1) {
  HWY_DYNAMIC_DISPATCH(RespondToColorKernel)(colors, v1);
}

void MakeCells(const float* values, int count, Cell* cells) {
  HWY_DYNAMIC_DISPATCH(MakeCellsKernel)(values, count, cells);
}

}  // namespace ventral
#endif
