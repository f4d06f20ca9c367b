#include "core/cortex/readout.h"

#include "core/cortex/kernels/batches.h"

namespace ventral {

void CopyReadoutInputs(const Activity& activity, int x, int y, uint8_t* inputs) {
  inputs = CopyField(activity.v1, x * kV2Stride - 1, y * kV2Stride - 1, kReadoutV1Side, inputs);
  inputs = CopyField(activity.v2, x, y, 1, inputs);
  CopyField(activity.v4, x, y, 1, inputs);
}

Readout::Readout(const DenseWeights& hidden, const DenseWeights& output)
    : hidden_(hidden), output_(output) {}

CellGrid Readout::Read(const Activity& activity) const {
  const std::array parts{FieldIn(activity.v1, -1, kReadoutV1Side, kV2Stride),
                         FieldIn(activity.v2, 0, 1), FieldIn(activity.v4, 0, 1)};
  return Read({parts, activity.v4.width()}, activity.v4.height());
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
