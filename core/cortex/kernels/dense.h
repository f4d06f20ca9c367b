#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ventral {

// Larger weights could saturate the 16-bit pair sums of processors without VNNI.
inline constexpr int kMaxWeight = 63;

// Neurons that each sum all their inputs: y = scale * sum(w * x) + bias.
struct DenseWeights {
  int32_t inputs = 0;
  std::vector<int8_t> weights;  // One row a neuron, within +-kMaxWeight.
  std::vector<float> scales;
  std::vector<float> biases;

  [[nodiscard]] int outputs() const { return static_cast<int>(scales.size()); }

  static void Fields(auto& self, auto& visit) {
    visit(self.inputs, self.weights, self.scales, self.biases);
  }
};

// Where part of each column's inputs lies: a rectangle of bytes, which moves with the column.
struct Field {
  const uint8_t* first;    // Of the top left column.
  ptrdiff_t across, down;  // To the next column's, in bytes.
  int width;               // In bytes, a multiple of 16.
  int rows = 1;
  ptrdiff_t pitch = 0;
};

// The inputs of a grid of columns. They are read where they lie.
struct Fields {
  std::span<const Field> parts;  // At most kMostFieldParts, in the order of the weights.
  int columns;                   // In a row of the grid.
  bool quartered = false;        // Each column responds at 2 x 2 places, half a step apart.
};

inline constexpr int kMostFieldParts = 3;
inline constexpr int kDenseNeurons = 16;  // A layer has a multiple of this many.
inline constexpr int kDenseStep = 8;      // Places that are computed together.

// DenseWeights, packed for the processor's dot products. Every convolution runs through this.
// Thread-safe.
class Dense {
 public:
  explicit Dense(const DenseWeights& weights);

  [[nodiscard]] int outputs() const { return static_cast<int>(scales_.size()); }

  // Writes a row of responses for each place of `count` columns, from the `first` on. They need
  // room for a multiple of kDenseStep places. Bytes are rounded and clamped.
  void Apply(const Fields& fields, int first, int count, float* responses) const;
  void Apply(const Fields& fields, int first, int count, uint8_t* responses) const;

  // The same for inputs that lie one after another.
  void Apply(const uint8_t* inputs, int count, float* responses) const;

  // Four weights of each neuron in a group.
  struct alignas(64) Quads {
    std::array<int32_t, kDenseNeurons> lanes;
  };

  // For a Dot with halves: a group's Quads in runs of 8, of 4 and of 2. From its start, no inputs
  // take a half past 16 bits within a run.
  struct Runs {
    struct alignas(64) Start {
      std::array<int16_t, size_t{2} * kDenseNeurons> halves;
    };

    std::array<std::vector<uint32_t>, 3> firsts;
    std::array<std::vector<Start>, 3> starts;
    Quads undo{};  // Takes all the starts off again.
  };

  [[nodiscard]] const std::vector<Quads>& weights() const { return weights_; }
  [[nodiscard]] const std::vector<float>& scales() const { return scales_; }

 private:
  void Run(const Fields& fields, int first, int count, float* floats, uint8_t* bytes) const;

  int inputs_;
  std::vector<Quads> weights_;  // [group][input / 4]
  std::vector<Runs> runs_;      // [group]
  std::vector<int32_t> weight_sums_;
  std::vector<float> scales_;
  std::vector<float> offsets_;  // The biases, before scaling.
};

}  // namespace ventral
