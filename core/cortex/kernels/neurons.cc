#include "core/cortex/kernels/neurons.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cortex/kernels/neurons.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "core/cortex/kernels/bytes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {

using WideTag = hn::CappedTag<float, 16>;
using FormTag = hn::CappedTag<float, kFormNeurons>;

// Each maker's processors estimate it differently, in the 12th bit. That is enough to round a few
// responses the other way, and to reorder places that tie. One step of Newton's method hides it.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> ReciprocalRoot(Tag d, hn::Vec<Tag> value) {
  const auto guess = hn::ApproximateReciprocalSqrt(value);
  const auto half = hn::Mul(guess, hn::Set(d, 0.5F));
  return hn::Mul(half, hn::NegMulAdd(hn::Mul(value, guess), guess, hn::Set(d, 3)));
}

// sqrt(R), where R = L^2 / var(L). As sqrt(a / b) = a / sqrt(a * b), it needs no division.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> RootOfResponse(Tag d, hn::Vec<Tag> energy, hn::Vec<Tag> variance) {
  const auto tiny = hn::Set(d, 1e-20F);  // Keeps 0 / 0 at 0.
  return hn::Mul(energy, ReciprocalRoot(d, hn::MulAdd(energy, variance, tiny)));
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

// The simple cells' colors replace these filters: V1's grain and its smaller spot.
constexpr std::array<int, 3> kColorSlots{7, 14, 15};

void FilterEnergiesKernel(const Sheet<float>& filtered, Sheet<float>& means) {
  const WideTag d;
  std::array<float, kV1Neurons> shares{};
  shares.fill(1.0F / kV1Neurons);
  for (const int slot : kColorSlots) shares[slot] = 0;
  for (int y = 0; y < filtered.height(); ++y) {
    const float* column = filtered.At(0, y);
    float* mean = means.At(0, y);
    for (int x = 0; x < filtered.width(); ++x, column += kV1Neurons) {
      auto sum = hn::Zero(d);
      for (size_t i = 0; i < kV1Neurons; i += hn::Lanes(d)) {
        const auto response = hn::LoadU(d, column + i);
        sum = hn::MulAdd(hn::Mul(response, response), hn::LoadU(d, &shares[i]), sum);
      }
      mean[x] = hn::GetLane(hn::SumOfLanes(d, sum));
    }
  }
}

// For each column of a row, gain / sqrt(floor + the mean energy of the 3 x 3 columns around it).
class Gains {
 public:
  Gains(const Sheet<float>& means, float floor, float gain)
      : means_(means),
        floor_(floor),
        gain_(gain),
        downs_(means.width() + 2 + hn::Lanes(WideTag())),
        gains_(downs_.size()) {}

  const float* OfRow(int y) {
    const WideTag d;
    const ptrdiff_t pitch = means_.width() + 2;
    const float* above = means_.At(-1, y - 1);
    for (ptrdiff_t x = 0; x < pitch; ++x)
      downs_[x] = above[x] + above[x + pitch] + above[x + 2 * pitch];
    for (ptrdiff_t x = 0; x < means_.width(); x += hn::Lanes(d)) {
      const auto around = hn::Add(hn::Add(hn::LoadU(d, &downs_[x]), hn::LoadU(d, &downs_[x + 1])),
                                  hn::LoadU(d, &downs_[x + 2]));
      const auto variance =
          hn::MulAdd(around, hn::Set(d, 1.0F / kHorizontalColumns), hn::Set(d, floor_));
      hn::StoreU(hn::Mul(ReciprocalRoot(d, variance), hn::Set(d, gain_)), d, &gains_[x]);
    }
    return gains_.data();
  }

 private:
  const Sheet<float>& means_;
  float floor_, gain_;
  std::vector<float> downs_, gains_;
};

void RectifiedEnergiesKernel(const float* responses, int count, int neurons, float* means) {
  const WideTag d;
  for (int column = 0; column < count; ++column, responses += neurons) {
    auto sum = hn::Zero(d);
    for (int i = 0; i < neurons; i += hn::Lanes(d)) {
      const auto response = hn::Max(hn::LoadU(d, responses + i), hn::Zero(d));
      sum = hn::MulAdd(response, response, sum);
    }
    means[column] = hn::GetLane(hn::SumOfLanes(d, sum)) * (1.0F / neurons);
  }
}

void NormalizeEvenlyKernel(const float* responses, const Sheet<float>& means, float floor,
                           float gain, Sheet<uint8_t>& output) {
  const WideTag d;
  const int width = output.width();
  const int neurons = output.neurons();
  Gains rows(means, floor, gain);
  for (int y = 0; y < output.height(); ++y) {
    const float* gains = rows.OfRow(y);
    uint8_t* column = output.At(0, y);
    for (int x = 0; x < width; ++x, responses += neurons, column += neurons) {
      const auto own = hn::Set(d, gains[x]);
      for (int i = 0; i < neurons; i += hn::Lanes(d))
        StoreBytes(d, hn::Mul(hn::LoadU(d, responses + i), own), column + i);
    }
  }
}

void RespondInPhaseKernel(const Sheet<float>& filtered, const Sheet<float>& means,
                          const cv::Mat& colors, float gain, Sheet<uint8_t>& output) {
  constexpr float kFloor = 100;    // sigma^2, in squared gray levels: a camera's noise.
  constexpr float kDarkness = 40;  // As in RespondToColor.
  constexpr float kOpponentGain = 4;
  constexpr float kIntensityStep = 192;  // Black is -2, and white nearly 2.
  const WideTag d;
  const ptrdiff_t width = filtered.width();
  Gains rows(means, kFloor, gain);
  alignas(64) std::array<std::array<float, kV1Neurons>, kColorSlots.size()> slots{};
  for (size_t i = 0; i < slots.size(); ++i) slots[i][kColorSlots[i]] = gain;
  for (int y = 0; y < filtered.height(); ++y) {
    const float* gains = rows.OfRow(y);
    const auto* pixel = colors.ptr<cv::Vec3b>(y);
    const float* sums = filtered.At(0, y);
    uint8_t* column = output.At(0, y);
    for (ptrdiff_t x = 0; x < width; ++x, sums += kV1Neurons, column += kSimpleCells) {
      const float blue = pixel[x][0];
      const float green = pixel[x][1];
      const float red = pixel[x][2];
      const float intensity = blue + green + red;
      const float opponent = kOpponentGain / (intensity + kDarkness);
      for (size_t i = 0; i < kV1Neurons; i += hn::Lanes(d)) {
        const auto first = hn::Load(d, &slots[0][i]);
        const auto second = hn::Load(d, &slots[1][i]);
        const auto third = hn::Load(d, &slots[2][i]);
        auto value = hn::IfThenZeroElse(hn::Gt(hn::Add(hn::Add(first, second), third), hn::Zero(d)),
                                        hn::Mul(hn::LoadU(d, sums + i), hn::Set(d, gains[x])));
        value = hn::MulAdd(first, hn::Set(d, opponent * (red - green)), value);
        value = hn::MulAdd(second, hn::Set(d, opponent * (blue - (red + green) / 2)), value);
        value = hn::MulAdd(third, hn::Set(d, intensity * (1 / kIntensityStep) - 2), value);
        StoreBytes(d, value, column + i);
        StoreBytes(d, hn::Neg(value), column + kV1Neurons + i);
      }
    }
  }
}

void MakeCellsKernel(const float* values, int count, Cell* cells, Cell* tails) {
  const WideTag d;
  const auto limit = hn::Set(d, kCellZero - 1);
  const size_t length = tails == nullptr ? kCellNumbers : 2 * kCellNumbers;
  for (int c = 0; c < count; ++c, values += length) {
    auto squares = hn::Set(d, 1e-20F);
    for (size_t i = 0; i < length; i += hn::Lanes(d)) {
      squares = hn::MulAdd(hn::LoadU(d, values + i), hn::LoadU(d, values + i), squares);
    }
    const auto scale = hn::Set(d, kCellLength / std::sqrt(hn::GetLane(hn::SumOfLanes(d, squares))));
    for (size_t i = 0; i < length; i += hn::Lanes(d)) {
      const auto number =
          hn::Clamp(hn::Mul(hn::LoadU(d, values + i), scale), hn::Neg(limit), limit);
      StoreBytes(d, hn::Add(number, hn::Set(d, kCellZero)),
                 &(i < kCellNumbers ? cells : tails)[c].numbers[i % kCellNumbers]);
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
HWY_EXPORT(MeanEnergiesKernel);
HWY_EXPORT(NormalizeKernel);
HWY_EXPORT(RespondToColorKernel);
HWY_EXPORT(FilterEnergiesKernel);
HWY_EXPORT(RectifiedEnergiesKernel);
HWY_EXPORT(NormalizeEvenlyKernel);
HWY_EXPORT(RespondInPhaseKernel);
HWY_EXPORT(MakeCellsKernel);

namespace {

void RepeatEdge(Sheet<float>& means) {
  const int width = means.width();
  const int height = means.height();
  for (int y = 0; y < height; ++y) {
    *means.At(-1, y) = *means.At(0, y);
    *means.At(width, y) = *means.At(width - 1, y);
  }
  std::copy_n(means.At(-1, 0), width + 2, means.At(-1, -1));
  std::copy_n(means.At(-1, height - 1), width + 2, means.At(-1, height));
}

}  // namespace

void PoolRectified(const float* responses, int count, int pool, int neurons, float* energies) {
  HWY_DYNAMIC_DISPATCH(PoolRectifiedKernel)(responses, count, pool, neurons, energies);
}

Sheet<float> MeanEnergies(const Sheet<float>& energies) {
  Sheet<float> means(energies.width(), energies.height(), 1);
  HWY_DYNAMIC_DISPATCH(MeanEnergiesKernel)(energies, means);
  RepeatEdge(means);
  return means;
}

void Normalize(const Sheet<float>& energies, const HorizontalWeights& horizontal, float gain,
               Sheet<uint8_t>& output) {
  HWY_DYNAMIC_DISPATCH(NormalizeKernel)(energies, MeanEnergies(energies), horizontal, gain, output);
}

void NormalizeEvenly(const float* responses, float floor, float gain, Sheet<uint8_t>& output) {
  Sheet<float> means(output.width(), output.height(), 1);
  const ptrdiff_t row = ptrdiff_t{output.width()} * output.neurons();
  for (int y = 0; y < output.height(); ++y) {
    HWY_DYNAMIC_DISPATCH(RectifiedEnergiesKernel)
    (responses + y * row, output.width(), output.neurons(), means.At(0, y));
  }
  RepeatEdge(means);
  HWY_DYNAMIC_DISPATCH(NormalizeEvenlyKernel)(responses, means, floor, gain, output);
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

void RespondInPhase(const Sheet<float>& filtered, const cv::Mat& colors, float gain,
                    Sheet<uint8_t>& output) {
  Sheet<float> means(filtered.width(), filtered.height(), 1);
  HWY_DYNAMIC_DISPATCH(FilterEnergiesKernel)(filtered, means);
  RepeatEdge(means);
  HWY_DYNAMIC_DISPATCH(RespondInPhaseKernel)(filtered, means, colors, gain, output);
}

void MakeCells(const float* values, int count, Cell* cells, Cell* tails) {
  HWY_DYNAMIC_DISPATCH(MakeCellsKernel)(values, count, cells, tails);
}

}  // namespace ventral
#endif
