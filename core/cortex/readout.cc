#include "core/cortex/readout.h"

#include <hwy/aligned_allocator.h>

#include "core/cortex/kernels/batches.h"

namespace ventral {

void CopyReadoutInputs(const Activity& activity, int x, int y, uint8_t* inputs) {
  inputs = CopyField(activity.v1, x * kV2Stride - 1, y * kV2Stride - 1, kReadoutV1Side, inputs);
  inputs = CopyField(activity.v2, x, y, 1, inputs);
  CopyField(activity.v4, x, y, 1, inputs);
}

Readout::Readout(const ReadoutWeights& weights)
    : hidden_neurons_(weights.hidden.outputs()),
      hidden_(weights.hidden, kBatchStep, kBatchColumns),
      output_(weights.output, kBatchStep, kBatchColumns) {}

CellGrid Readout::Read(const Activity& activity) const {
  CellGrid grid{activity.v4.width(), activity.v4.height(), {}};
  grid.cells.resize(static_cast<size_t>(grid.columns) * grid.rows);
  const auto inputs = hwy::AllocateAligned<uint8_t>(kBatchColumns * kReadoutInputs);
  const auto hidden = hwy::AllocateAligned<uint8_t>(kBatchColumns * hidden_neurons_);
  const auto outputs = hwy::AllocateAligned<float>(kBatchColumns * kCellNumbers);
  ForEachBatch(
      grid.columns, grid.rows,
      [&](size_t slot, int x, int y) {
        CopyReadoutInputs(activity, x, y, &inputs[slot * kReadoutInputs]);
      },
      [&](int size) {
        hidden_.Apply(inputs.get(), size, hidden.get());
        output_.Apply(hidden.get(), size, outputs.get());
      },
      [&](size_t slot, int x, int y, int count) {
        MakeCells(&outputs[slot * kCellNumbers], count, &grid.cells[y * grid.columns + x]);
      });
  return grid;
}

}  // namespace ventral
