#include "core/cortex/it.h"

#include <utility>

#include "core/cortex/kernels/batches.h"
#include "core/cortex/kernels/neurons.h"

namespace ventral {

Sheet<uint8_t> It::Layer::Respond(const Sheet<uint8_t>& below) const {
  const int neurons = shape.neurons;
  Sheet<uint8_t> output(below.width() / shape.stride, below.height() / shape.stride, neurons);
  const Field field = FieldIn(below, -shape.reach_back, kFieldSide, shape.stride);
  const Fields fields{{&field, 1}, output.width()};
  if (shape.normalized) {
    constexpr float kFloor = 0.1F;  // sigma^2, as models/it/network.py has it.
    const int columns = output.width() * output.height();
    Buffer<float> responses(static_cast<size_t>(columns + kDenseStep) * neurons);
    dense.Apply(fields, 0, columns, responses.data());
    NormalizeEvenly(responses.data(), kFloor, kAreaGain, output);
  } else {
    Convolve<uint8_t>(dense, fields, output.height(),
                      [&](const uint8_t* responses, int x, int y, int count) {
                        std::copy_n(responses, count * neurons, output.At(x, y));
                      });
  }
  return output;
}

It::It(const ItWeights& weights) : readout_(weights.hidden, weights.output) {
  for (size_t i = 0; i < kItLayers.size(); ++i)
    layers_.push_back({kItLayers[i], Dense(weights.layers[i])});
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
