#include "core/cortex/it.h"

#include <hwy/aligned_allocator.h>

#include <optional>
#include <utility>

#include "core/cortex/area.h"
#include "core/cortex/kernels/batches.h"

namespace ventral {
namespace {

constexpr int kItBatchStep = 12;  // A patch has only about 80 cells, so rounding up must be fine.
constexpr float kItFloor = 0.1F;  // sigma^2, as models/it/network.py has it.

// Calls take(responses, x, y, count) for each run of columns.
template <typename Output>
void Convolve(const Dense<Output>& dense, const ItLayerShape& shape, const Sheet<uint8_t>& below,
              const auto& take) {
  const size_t inputs = size_t{kFieldSide} * kFieldSide * below.neurons();
  const size_t neurons = shape.neurons;
  const auto fields = hwy::AllocateAligned<uint8_t>(kBatchColumns * inputs);
  const auto responses = hwy::AllocateAligned<Output>(kBatchColumns * neurons);
  ForEachBatch(
      below.width() / shape.stride, below.height() / shape.stride,
      [&](size_t slot, int x, int y) {
        CopyField(below, x * shape.stride - shape.reach_back, y * shape.stride - shape.reach_back,
                  kFieldSide, &fields[slot * inputs]);
      },
      [&](int size) { dense.Apply(fields.get(), size, responses.get()); },
      [&](size_t slot, int x, int y, int count) { take(&responses[slot * neurons], x, y, count); });
}

}  // namespace

class It::Layer {
 public:
  Layer(const DenseWeights& weights, const ItLayerShape& shape, int batch_step)
      : shape_(shape),
        horizontal_{
            std::vector(size_t{kHorizontalColumns} * shape.neurons, 1.0F / kHorizontalColumns),
            std::vector(shape.neurons, kItFloor)} {
    if (shape.normalized) {
      sums_.emplace(weights, batch_step, kBatchColumns);
    } else {
      bytes_.emplace(weights, batch_step, kBatchColumns);
    }
  }

  [[nodiscard]] Sheet<uint8_t> Respond(const Sheet<uint8_t>& below) const {
    const int neurons = shape_.neurons;
    Sheet<uint8_t> output(below.width() / shape_.stride, below.height() / shape_.stride, neurons);
    if (bytes_) {
      Convolve(*bytes_, shape_, below, [&](const uint8_t* responses, int x, int y, int count) {
        std::copy_n(responses, count * neurons, output.At(x, y));
      });
    } else if (sums_) {
      Sheet<float> energies(output.width(), output.height(), neurons);
      Convolve(*sums_, shape_, below, [&](const float* responses, int x, int y, int count) {
        PoolRectified(responses, count, 1, neurons, energies.At(x, y));
      });
      Normalize(energies, horizontal_, kAreaGain, output);
    }
    return output;
  }

 private:
  ItLayerShape shape_;
  HorizontalWeights horizontal_;
  std::optional<Dense<uint8_t>> bytes_;
  std::optional<Dense<float>> sums_;
};

It::It(const ItWeights& weights)
    : hidden_(weights.hidden, kItBatchStep, kBatchColumns),
      output_(weights.output, kItBatchStep, kBatchColumns) {
  for (size_t i = 0; i < kItLayers.size(); ++i) {
    layers_.push_back(std::make_unique<const Layer>(
        weights.layers[i], kItLayers[i], i < kPosteriorLayers ? kBatchStep : kItBatchStep));
  }
}

It::~It() = default;

CellGrid It::Respond(Sheet<uint8_t> simple_cells) const {
  Sheet<uint8_t> posterior = std::move(simple_cells);
  size_t i = 0;
  for (; i < kPosteriorLayers; ++i) posterior = layers_[i]->Respond(posterior);
  Sheet<uint8_t> anterior = layers_[i++]->Respond(posterior);
  for (; i < layers_.size(); ++i) anterior = layers_[i]->Respond(anterior);
  return Read(posterior, anterior);
}

CellGrid It::Read(const Sheet<uint8_t>& posterior, const Sheet<uint8_t>& anterior) const {
  constexpr size_t kNumbers = size_t{2} * kCellNumbers;
  const size_t cells = static_cast<size_t>(anterior.width()) * anterior.height();
  CellGrid grid{anterior.width(), anterior.height(), std::vector<Cell>(cells),
                std::vector<Cell>(cells)};
  const auto inputs = hwy::AllocateAligned<uint8_t>(size_t{kBatchColumns} * kItReadoutInputs);
  const auto hidden = hwy::AllocateAligned<uint8_t>(size_t{kBatchColumns} * kItHiddenNeurons);
  const auto outputs = hwy::AllocateAligned<float>(kBatchColumns * kNumbers);
  ForEachBatch(
      grid.columns, grid.rows,
      [&](size_t slot, int x, int y) {
        CopyField(anterior, x, y, 1,
                  CopyField(posterior, 2 * x, 2 * y, 2, &inputs[slot * kItReadoutInputs]));
      },
      [&](int size) {
        hidden_.Apply(inputs.get(), size, hidden.get());
        output_.Apply(hidden.get(), size, outputs.get());
      },
      [&](size_t slot, int x, int y, int count) {
        const int first = y * grid.columns + x;
        MakeCells(&outputs[slot * kNumbers], count, &grid.cells[first], &grid.tails[first]);
      });
  return grid;
}

}  // namespace ventral
