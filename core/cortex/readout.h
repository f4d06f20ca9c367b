#pragma once

#include <cstdint>

#include "core/cortex/area.h"
#include "core/cortex/cell.h"
#include "core/cortex/kernels/dense.h"

namespace ventral {

// The areas' responses to one picture.
struct Activity {
  Sheet<uint8_t> v1, v2, v4;
  Sheet<uint8_t> it = {};  // Only for display: on the grid of V4, at the places that it looked at.
};

// A cell is read from the V1 columns within and around it, and from its own V2 and V4 columns.
inline constexpr int kReadoutV1Side = 4;
inline constexpr int kReadoutInputs =
    kReadoutV1Side * kReadoutV1Side * kV1Neurons + kV2Neurons + kV4Neurons;

void CopyReadoutInputs(const Activity& activity, int x, int y, uint8_t* inputs);

struct ReadoutWeights {
  DenseWeights hidden;
  DenseWeights output;

  static void Fields(auto& self, auto& visit) { visit(self.hidden, self.output); }
};

// Turns activity into cells through one rectified hidden layer. With twice a Cell's outputs, the
// cells have tails. Thread-safe.
class Readout {
 public:
  Readout(const DenseWeights& hidden, const DenseWeights& output);
  explicit Readout(const ReadoutWeights& weights) : Readout(weights.hidden, weights.output) {}

  [[nodiscard]] CellGrid Read(const Activity& activity) const;
  [[nodiscard]] CellGrid Read(const Fields& fields, int rows) const;

  // Half the cells. `phase` is the sum of the activity's first column and row in a larger grid.
  [[nodiscard]] CellGrid ReadCheckered(const Activity& activity, int phase) const;

 private:
  Dense hidden_;
  Dense output_;
};

}  // namespace ventral
