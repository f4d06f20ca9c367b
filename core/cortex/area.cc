#include "core/cortex/area.h"

#include "core/cortex/kernels/batches.h"

namespace ventral {

Area::Area(const AreaWeights& weights, int stride)
    : stride_(stride), bottom_up_(weights.bottom_up), horizontal_(weights.horizontal) {}

Sheet<float> Area::Energies(const Sheet<uint8_t>& below) const {
  Sheet<float> energies(below.width() / stride_, below.height() / stride_, bottom_up_.outputs());
  const Field field = FieldIn(below, -1, kFieldSide, stride_);
  Convolve<float>(bottom_up_, {{&field, 1}, energies.width(), stride_ == 2}, energies.height(),
                  [&](const float* responses, int x, int y, int count) {
                    PoolRectified(responses, count, stride_ * stride_, energies.neurons(),
                                  energies.At(x, y));
                  });
  return energies;
}

Sheet<uint8_t> Area::Respond(const Sheet<uint8_t>& below) const {
  const Sheet<float> energies = Energies(below);
  Sheet<uint8_t> output(energies.width(), energies.height(), energies.neurons());
  Normalize(energies, horizontal_, kAreaGain, output);
  return output;
}

}  // namespace ventral
