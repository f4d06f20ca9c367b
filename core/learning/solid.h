#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "core/gallery/cut_out.h"

namespace ventral {

// A generated object: one to three shaded, painted bodies. Each seed gives another one.
class Solid {
 public:
  explicit Solid(uint64_t seed);

  // The object turned about its upright axis, where `size` pixels span its largest extent.
  [[nodiscard]] CutOut Render(float turn_degrees, int size) const;
};

}  // namespace ventral
