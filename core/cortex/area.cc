#include "core/cortex/area.h"

#include <hwy/aligned_allocator.h>

#include "core/cortex/kernels/batches.h"

namespace ventral {

Area::Area(const AreaWeights& weights, int stride)
    : stride_(stride),
      neurons_(weights.bottom_up.outputs()),
      bottom_up_(weights.bottom_up, kBatchStep * stride * stride, kBatchColumns * stride * stride),
      horizontal_(weights.horizontal) {}

Sheet<float> Area::Energies(const Sheet<uint8_t>& below) const {
  const int pool = stride_ * stride_;
  const size_t column_inputs = size_t{kFieldSide} * kFieldSide * below.neurons() * pool;
  const size_t column_outputs = static_cast<size_t>(neurons_) * pool;
  const auto fields = hwy::AllocateAligned<uint8_t>(kBatchColumns * column_inputs);
  const auto responses = hwy::AllocateAligned<float>(kBatchColumns * column_outputs);
  Sheet<float> energies(below.width() / stride_, below.height() / stride_, neurons_);
  ForEachBatch(
      energies.width(), energies.height(),
      [&](int slot, int x, int y) {
        uint8_t* field = &fields[slot * column_inputs];
        for (int dy = 0; dy < stride_; ++dy) {
          for (int dx = 0; dx < stride_; ++dx) {
            field = CopyField(below, x * stride_ + dx - 1, y * stride_ + dy - 1, kFieldSide, field);
          }
        }
      },
      [&](int size) { bottom_up_.Apply(fields.get(), size * pool, responses.get()); },
      [&](int slot, int x, int y, int count) {
        PoolRectified(&responses[slot * column_outputs], count, pool, neurons_, energies.At(x, y));
      });
  return energies;
}

Sheet<uint8_t> Area::Respond(const Sheet<uint8_t>& below) const {
  const Sheet<float> energies = Energies(below);
  Sheet<uint8_t> output(energies.width(), energies.height(), neurons_);
  Normalize(energies, horizontal_, kAreaGain, output);
  return output;
}

}  // namespace ventral
