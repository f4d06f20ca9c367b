#pragma once

#include <cstdint>
#include <cstring>

#include "core/cortex/kernels/dense.h"
#include "core/cortex/kernels/neurons.h"
#include "core/cortex/sheet.h"

namespace ventral {

inline constexpr int kV2Neurons = 64;
inline constexpr int kV4Neurons = 128;
inline constexpr int kFieldSide = 3;    // Columns of the area below, in a receptive field.
inline constexpr float kAreaGain = 32;  // Output steps for a response of 1; clips at R = 64.

// Copies side x side columns, from (x, y) on, and returns the end of the copy.
inline uint8_t* CopyField(const Sheet<uint8_t>& sheet, int x, int y, int side, uint8_t* field) {
  const size_t row_size = static_cast<size_t>(side) * sheet.neurons();
  for (int row = 0; row < side; ++row, field += row_size) {
    std::memcpy(field, sheet.At(x, y + row), row_size);
  }
  return field;
}

struct AreaWeights {
  DenseWeights bottom_up;
  HorizontalWeights horizontal;

  static void Fields(auto& self, auto& visit) { visit(self.bottom_up, self.horizontal); }
};

// V2 or V4: the same column of neurons at every place. Thread-safe.
class Area {
 public:
  // Each column pools the responses at stride x stride places of the area below, 1 or 2.
  Area(const AreaWeights& weights, int stride);

  // L^2, where L = max(0, sum(w * x) - threshold).
  [[nodiscard]] Sheet<float> Energies(const Sheet<uint8_t>& below) const;

  [[nodiscard]] Sheet<uint8_t> Respond(const Sheet<uint8_t>& below) const;

 private:
  int stride_;
  Dense bottom_up_;
  HorizontalWeights horizontal_;
};

inline constexpr int kV2Stride = 2;
inline constexpr int kV4Stride = 1;

}  // namespace ventral
