#include "core/cortex/readout.h"

#include <hwy/aligned_allocator.h>

#include "core/cortex/batches.h"

namespace ventral {
namespace {

constexpr size_t kReadoutBatch = 48;

}  // namespace

void CopyReadoutInputs(const Activity& activity, int x, int y, uint8_t* inputs) {
  inputs = CopyField(activity.v1, x * kV2Stride - 1, y * kV2Stride - 1, kReadoutV1Side, inputs);
  inputs = CopyField(activity.v2, x, y, 1, inputs);
  CopyField(activity.v4, x, y, 1, inputs);
}

Readout::Readout(const ReadoutWeights& weights)
    : hidden_neurons_(weights.hidden.outputs()),
      hidden_(weights.hidden, kReadoutBatch),
      output_(weights.output, kReadoutBatch) {}

CellGrid Readout::Read(const Activity& activity) const {
  CellGrid grid{activity.v4.width(), activity.v4.height(), {}};
  grid.cells.resize(static_cast<size_t>(grid.columns) * grid.rows);
  const auto inputs = hwy::AllocateAligned<uint8_t>(kReadoutBatch * kReadoutInputs);
  const auto hidden = hwy::AllocateAligned<uint8_t>(kReadoutBatch * hidden_neurons_);
  const auto outputs = hwy::AllocateAligned<float>(kReadoutBatch * kCellNumbers);
  ForEachBatch(
      grid.columns, grid.rows, kReadoutBatch,
      [&](size_t slot, int x, int y) {
        CopyReadoutInputs(activity, x, y, &inputs[slot * kReadoutInputs]);
      },
      [&] {
        hidden_.Apply(inputs.get(), hidden.get());
        output_.Apply(hidden.get(), outputs.get());
      },
      [&](size_t slot, int x, int y, int count) {
        MakeCells(&outputs[slot * kCellNumbers], count, &grid.cells[y * grid.columns + x]);
      });
  return grid;
}

}  // namespace ventral
