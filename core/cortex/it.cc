#include "core/cortex/it.h"

#include <utility>

#include "core/cortex/kernels/batches.h"

namespace ventral {

Sheet<uint8_t> It::Layer::Respond(const Sheet<uint8_t>& below) const {
  const int neurons = shape.neurons;
  Sheet<uint8_t> output(below.width() / shape.stride, below.height() / shape.stride, neurons);
  const Field field = FieldIn(below, -shape.reach_back, kFieldSide, shape.stride);
  const Fields fields{{&field, 1}, output.width()};
  if (shape.normalized) {
    Sheet<float> energies(output.width(), output.height(), neurons);
    Convolve<float>(dense, fields, output.height(),
                    [&](const float* responses, int x, int y, int count) {
                      PoolRectified(responses, count, 1, neurons, energies.At(x, y));
                    });
    Normalize(energies, horizontal, kAreaGain, output);
  } else {
    Convolve<uint8_t>(dense, fields, output.height(),
                      [&](const uint8_t* responses, int x, int y, int count) {
                        std::copy_n(responses, count * neurons, output.At(x, y));
                      });
  }
  return output;
}

It::It(const ItWeights& weights) : readout_(weights.hidden, weights.output) {
  constexpr float kFloor = 0.1F;  // sigma^2, as models/it/network.py has it.
  for (size_t i = 0; i < kItLayers.size(); ++i) {
    const size_t neurons = kItLayers[i].neurons;
    layers_.push_back({kItLayers[i],
                       Dense(weights.layers[i]),
                       {std::vector(kHorizontalColumns * neurons, 1.0F / kHorizontalColumns),
                        std::vector(neurons, kFloor)}});
  }
}

CellGrid It::Respond(Sheet<uint8_t> simple_cells) const {
  Sheet<uint8_t> posterior = std::move(simple_cells);
  size_t i = 0;
  for (; i < kPosteriorLayers; ++i) posterior = layers_[i].Respond(posterior);
  Sheet<uint8_t> anterior = layers_[i++].Respond(posterior);
  for (; i < layers_.size(); ++i) anterior = layers_[i].Respond(anterior);
  const std::array parts{FieldIn(posterior, 0, 2, 2), FieldIn(anterior, 0, 1)};
  return readout_.Read({parts, anterior.width()}, anterior.height());
}

}  // namespace ventral
