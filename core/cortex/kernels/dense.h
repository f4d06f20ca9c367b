#pragma once

#include <cstdint>
#include <memory>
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

// DenseWeights applied by oneDNN to a batch of receptive fields. Every convolution runs through
// this, so frames of any size share a few compiled kernels. `Output` is float, or uint8_t to round
// and clamp. Thread-safe, and uses the calling thread only.
template <typename Output>
class Dense {
 public:
  // Compiles a kernel for each multiple of `step` fields, up to `most`.
  Dense(const DenseWeights& weights, int step, int most);
  ~Dense();

  // Both buffers need room for `count` rounded up to a step.
  void Apply(const uint8_t* fields, int count, Output* responses) const;

 private:
  struct Kernel;
  int step_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

// c (m x n) = a (m x k) times b (k x n), all row-major. A transposed operand is stored the other
// way around. Uses the calling thread only.
void MultiplyMatrices(const float* a, bool transpose_a, const float* b, bool transpose_b, float* c,
                      int64_t m, int64_t n, int64_t k);

}  // namespace ventral
