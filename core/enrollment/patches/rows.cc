#include "core/enrollment/patches/rows.h"

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/enrollment/patches/rows.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "core/cortex/kernels/matrix_product.h"

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using RowTag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<RowTag>;

constexpr float kLargestPower = 60;  // Keeps e^x and its products among the normal floats.

// Calls visit(values, column) along a row.
template <typename Visit>
HWY_INLINE void Along(const cv::Mat1f& matrix, int row, const Visit& visit) {
  const RowTag d;
  const float* values = matrix[row];
  const size_t columns = matrix.cols;
  for (size_t i = 0; i < columns; i += hn::Lanes(d)) visit(hn::LoadU(d, values + i), i);
}

void RoundRowsKernel(const cv::Mat1f& values, int first, ByteRows& rounded) {
  const RowTag d;
  const hn::Rebind<uint8_t, RowTag> d8;
  for (int row = 0; row < values.rows; ++row) {
    Floats least = hn::Zero(d);
    Floats most = hn::Set(d, 1e-6F);
    Along(values, row, [&](Floats x, size_t) HWY_ATTR {
      least = hn::Min(least, x);
      most = hn::Max(most, x);
    });
    least = hn::MinOfLanes(d, least);
    const float step = (hn::GetLane(hn::MaxOfLanes(d, most)) - hn::GetLane(least)) / 255;
    const Floats scale = hn::Set(d, 1 / step);
    uint8_t* bytes = rounded.bytes[first + row];
    Along(values, row, [&](Floats x, size_t i) HWY_ATTR {
      hn::StoreU(hn::DemoteTo(d8, hn::NearestInt(hn::Mul(hn::Sub(x, least), scale))), d8,
                 bytes + i);
    });
    rounded.ranges(first + row, 0) = hn::GetLane(least);
    rounded.ranges(first + row, 1) = step;
  }
}

void RestoreRowsKernel(const cv::Mat1f& ranges, const float* sums, const float* biases,
                       cv::Mat1f& products) {
  const RowTag d;
  for (int row = 0; row < products.rows; ++row) {
    const Floats least = hn::Set(d, ranges(row, 0));
    const Floats step = hn::Set(d, ranges(row, 1));
    float* out = products[row];
    Along(products, row, [&](Floats x, size_t i) HWY_ATTR {
      const Floats offset = hn::MulAdd(least, hn::LoadU(d, sums + i), hn::LoadU(d, biases + i));
      hn::StoreU(hn::MulAdd(x, step, offset), d, out + i);
    });
  }
}

void LayerNormKernel(const cv::Mat1f& values, const float* gains, const float* biases,
                     cv::Mat1f& result) {
  constexpr float kEpsilon = 1e-6F;
  const RowTag d;
  const float share = 1.0F / values.cols;
  for (int row = 0; row < values.rows; ++row) {
    Floats sum = hn::Zero(d);
    Along(values, row, [&](Floats x, size_t) HWY_ATTR { sum = hn::Add(sum, x); });
    const Floats mean = hn::Mul(hn::SumOfLanes(d, sum), hn::Set(d, share));
    Floats squares = hn::Zero(d);
    Along(values, row, [&](Floats x, size_t) HWY_ATTR {
      squares = hn::MulAdd(hn::Sub(x, mean), hn::Sub(x, mean), squares);
    });
    const float variance = hn::GetLane(hn::SumOfLanes(d, squares)) * share;
    const Floats scale = hn::Set(d, 1 / std::sqrt(variance + kEpsilon));
    float* out = result[row];
    Along(values, row, [&](Floats x, size_t i) HWY_ATTR {
      const Floats standard = hn::Mul(hn::Sub(x, mean), scale);
      hn::StoreU(hn::MulAdd(standard, hn::LoadU(d, gains + i), hn::LoadU(d, biases + i)), d,
                 out + i);
    });
  }
}

// x / (1 + e^-(a x + b x^3)), which is within 0.001 of x times the normal distribution.
void GeluKernel(cv::Mat1f& values) {
  const RowTag d;
  const Floats limit = hn::Set(d, kLargestPower);
  for (int row = 0; row < values.rows; ++row) {
    float* out = values[row];
    Along(values, row, [&](Floats x, size_t i) HWY_ATTR {
      const Floats power =
          hn::Mul(x, hn::MulAdd(hn::Mul(x, x), hn::Set(d, -0.0713548F), hn::Set(d, -1.5957691F)));
      const Floats odds = hn::Exp(d, hn::Clamp(power, hn::Neg(limit), limit));
      hn::StoreU(hn::Div(x, hn::Add(odds, hn::Set(d, 1))), d, out + i);
    });
  }
}

void SoftmaxKernel(cv::Mat1f& values, int columns) {
  const RowTag d;
  for (int row = 0; row < values.rows; ++row) {
    float* out = values[row];
    std::fill(out + columns, out + values.cols, std::numeric_limits<float>::lowest());
    Floats most = hn::Set(d, out[0]);
    Along(values, row, [&](Floats x, size_t) HWY_ATTR { most = hn::Max(most, x); });
    most = hn::MaxOfLanes(d, most);
    Floats sum = hn::Zero(d);
    Along(values, row, [&](Floats x, size_t i) HWY_ATTR {
      const Floats weight = hn::Exp(d, hn::Max(hn::Sub(x, most), hn::Set(d, -kLargestPower)));
      sum = hn::Add(sum, weight);
      hn::StoreU(weight, d, out + i);
    });
    const Floats scale = hn::Div(hn::Set(d, 1), hn::SumOfLanes(d, sum));
    Along(values, row,
          [&](Floats x, size_t i) HWY_ATTR { hn::StoreU(hn::Mul(x, scale), d, out + i); });
  }
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ventral {

HWY_EXPORT(RoundRowsKernel);
HWY_EXPORT(RestoreRowsKernel);
HWY_EXPORT(LayerNormKernel);
HWY_EXPORT(GeluKernel);
HWY_EXPORT(SoftmaxKernel);

void RoundRows(const cv::Mat1f& values, int first, ByteRows& rounded) {
  HWY_DYNAMIC_DISPATCH(RoundRowsKernel)(values, first, rounded);
}

void RestoreRows(const cv::Mat1f& ranges, const cv::Mat1f& sums, const cv::Mat1f& biases,
                 cv::Mat1f& products) {
  HWY_DYNAMIC_DISPATCH(RestoreRowsKernel)(ranges, sums[0], biases[0], products);
}

cv::Mat1f LayerNorm(const cv::Mat1f& values, const cv::Mat1f& gains, const cv::Mat1f& biases) {
  cv::Mat1f result(values.size());
  HWY_DYNAMIC_DISPATCH(LayerNormKernel)(values, gains[0], biases[0], result);
  return result;
}

void Gelu(cv::Mat1f& values) { HWY_DYNAMIC_DISPATCH(GeluKernel)(values); }

void Softmax(cv::Mat1f& values, int columns) {
  HWY_DYNAMIC_DISPATCH(SoftmaxKernel)(values, columns);
}

cv::Mat1f Product(const cv::Mat1f& a, const cv::Mat1f& b) {
  cv::Mat1f product(a.rows, b.cols);
  MultiplyMatrices(a[0], false, b[0], false, product[0], a.rows, b.cols, a.cols);
  return product;
}

cv::Mat1f DotProducts(const cv::Mat1f& a, const cv::Mat1f& b) {
  cv::Mat1f product(a.rows, b.rows);
  MultiplyMatrices(a[0], false, b[0], true, product[0], a.rows, b.rows, a.cols);
  return product;
}

}  // namespace ventral
#endif
