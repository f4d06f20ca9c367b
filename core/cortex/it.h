#pragma once

#include <array>
#include <tuple>
#include <vector>

#include "core/cortex/cell.h"
#include "core/cortex/kernels/dense.h"
#include "core/cortex/readout.h"
#include "core/cortex/sheet.h"

namespace ventral {

inline constexpr int kItCellPixels = 16;

// A layer of IT. Each column reads 3 x 3 columns of the layer below.
struct ItLayerShape {
  int neurons;
  int stride = 1;
  bool normalized = false;  // Divided by the root of the energy around it, as V2 and V4 are.
  int reach_back = 1;       // Columns, from its own to the first of its field.
};

// The first three are posterior IT, at 8 pixels a column, and the rest anterior IT, at 16.
inline constexpr std::array<ItLayerShape, 7> kItLayers{{{48, 2, true},
                                                        {96, 2},
                                                        {96, 1, true},
                                                        {160, 2, false, 0},  // Centers the cells.
                                                        {160},
                                                        {160},
                                                        {160}}};
inline constexpr size_t kPosteriorLayers = 3;

// A cell is read from its four posterior columns and its anterior one.
inline constexpr int kItReadoutInputs =
    4 * kItLayers[kPosteriorLayers - 1].neurons + kItLayers.back().neurons;
inline constexpr int kItHiddenNeurons = 256;

struct ItWeights {
  std::array<DenseWeights, kItLayers.size()> layers;
  DenseWeights hidden;
  DenseWeights output;

  static void Fields(auto& self, auto& visit) {
    std::apply(visit, self.layers);
    visit(self.hidden, self.output);
  }
};

// The last area. A cell of it sees most of an object, and changes little with the light, the
// background or a turn in depth. That costs too much for every size in a frame, so it mostly looks
// at the places that V4 finds. models/it teaches it. Thread-safe.
class It {
 public:
  explicit It(const ItWeights& weights);

  // From V1::SimpleCells of a picture whose sides are multiples of kItCellPixels.
  [[nodiscard]] CellGrid Respond(Sheet<uint8_t> simple_cells) const;

 private:
  struct Layer {
    [[nodiscard]] Sheet<uint8_t> Respond(const Sheet<uint8_t>& below) const;

    ItLayerShape shape;
    Dense dense;
  };

  std::vector<Layer> layers_;
  Readout readout_;
};

}  // namespace ventral
