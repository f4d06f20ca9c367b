#include "core/cortex/readout.h"

#include "core/cortex/kernels/batches.h"

namespace ventral {
namespace {

std::array<Field, 3> FieldsOfCell(const Activity& activity) {
  return {FieldIn(activity.v1, -1, kReadoutV1Side, kV2Stride), FieldIn(activity.v2, 0, 1),
          FieldIn(activity.v4, 0, 1)};
}

}  // namespace

void CopyReadoutInputs(const Activity& activity, int x, int y, uint8_t* inputs) {
  inputs = CopyField(activity.v1, x * kV2Stride - 1, y * kV2Stride - 1, kReadoutV1Side, inputs);
  inputs = CopyField(activity.v2, x, y, 1, inputs);
  CopyField(activity.v4, x, y, 1, inputs);
}

Readout::Readout(const DenseWeights& hidden, const DenseWeights& output)
    : hidden_(hidden), output_(output) {}

CellGrid Readout::Read(const Activity& activity) const {
  return Read({FieldsOfCell(activity), activity.v4.width()}, activity.v4.height());
}

CellGrid Readout::ReadCheckered(const Activity& activity, int phase) const {
  CellGrid grid{activity.v4.width(), activity.v4.height(), {}, {}, true};
  grid.cells.resize(static_cast<size_t>(grid.columns) * grid.rows);
  for (const int top : {0, 1}) {
    const int left = (top + phase) % 2;
    std::array parts = FieldsOfCell(activity);
    for (Field& part : parts) {
      part.first += left * part.across + top * part.down;
      part.across *= 2;
      part.down *= 2;
    }
    const CellGrid some = Read({parts, (grid.columns - left + 1) / 2}, (grid.rows - top + 1) / 2);
    for (int y = 0; y < some.rows; ++y) {
      for (int x = 0; x < some.columns; ++x)
        grid.cells[(2 * y + top) * grid.columns + 2 * x + left] = some.At(x, y);
    }
  }
  return grid;
}

CellGrid Readout::Read(const Fields& fields, int rows) const {
  CellGrid grid{fields.columns, rows, {}};
  grid.cells.resize(static_cast<size_t>(grid.columns) * rows);
  if (output_.outputs() > kCellNumbers) grid.tails.resize(grid.cells.size());
  Buffer<uint8_t> hidden(size_t{kBatchColumns} * hidden_.outputs());
  ForEachBatch<float>(
      grid.columns, rows, output_.outputs(),
      [&](int first, int count, float* outputs) {
        hidden_.Apply(fields, first, count, hidden.data());
        output_.Apply(hidden.data(), count, outputs);
      },
      [&](const float* outputs, int x, int y, int count) {
        const int first = y * grid.columns + x;
        MakeCells(outputs, count, &grid.cells[first],
                  grid.tails.empty() ? nullptr : &grid.tails[first]);
      });
  return grid;
}

}  // namespace ventral
