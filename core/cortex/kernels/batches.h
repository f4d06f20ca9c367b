#pragma once

#include <algorithm>

#include "core/cortex/kernels/dense.h"
#include "core/cortex/sheet.h"

namespace ventral {

// Columns at a time: enough to hide the cost of a call, and few enough to stay in the first cache.
inline constexpr int kBatchColumns = 40;
static_assert(kBatchColumns % kDenseStep == 0);

// Each column reads side x side columns of `sheet`. The first column's are from (corner, corner)
// on, and the next one's lie `stride` further.
inline Field FieldIn(const Sheet<uint8_t>& sheet, int corner, int side, int stride = 1) {
  const ptrdiff_t column = sheet.neurons();
  const ptrdiff_t pitch = column * (sheet.width() + 2);
  return {sheet.At(corner, corner),
          stride * column,
          stride * pitch,
          side * sheet.neurons(),
          side,
          pitch};
}

// Calls compute(first, count, responses) for each batch of a grid's columns, which writes `each`
// values a column, and then take(responses, x, y, count) for each run of them within one row.
template <typename Response>
void ForEachBatch(int width, int height, size_t each, const auto& compute, const auto& take) {
  Buffer<Response> responses(kBatchColumns * each);
  for (int first = 0; first < width * height; first += kBatchColumns) {
    const int size = std::min(kBatchColumns, width * height - first);
    compute(first, size, responses.data());
    for (int slot = 0, x = first % width, y = first / width; slot < size; x = 0, ++y) {
      const int count = std::min(width - x, size - slot);
      take(&responses[slot * each], x, y, count);
      slot += count;
    }
  }
}

// That, for the responses of one layer.
template <typename Response>
void Convolve(const Dense& dense, const Fields& fields, int height, const auto& take) {
  ForEachBatch<Response>(
      fields.columns, height, static_cast<size_t>(dense.outputs()) * (fields.quartered ? 4 : 1),
      [&](int first, int count, Response* responses) {
        dense.Apply(fields, first, count, responses);
      },
      take);
}

}  // namespace ventral
