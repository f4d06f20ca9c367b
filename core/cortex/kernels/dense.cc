// The only file that knows oneDNN, whose interface differs between major versions.
#include "core/cortex/kernels/dense.h"

#include <omp.h>

#include <array>
#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>
#include <type_traits>

namespace ventral {
namespace {

using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;

// Frames are spread over cores by TBB. OpenMP's limit is per thread, so it is set at every entry.
void StayOnThisThread() { omp_set_num_threads(1); }

const dnnl::engine& Engine() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

dnnl::memory::dims ShapeOf(const DenseWeights& weights) {
  return {weights.outputs(), weights.inputs, 1, 1};
}

// A 1 x 1 convolution over one row of `count` places.
dnnl::convolution_forward::primitive_desc Describe(const DenseWeights& weights, int count,
                                                   Type output) {
  dnnl::primitive_attr attributes;
  attributes.set_output_scales(/*mask=*/1 << 1, weights.scales);
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  const dnnl::convolution_forward::desc operation(
      dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
      {{1, weights.inputs, 1, count}, Type::u8, Layout::nhwc},
      {ShapeOf(weights), Type::s8, Layout::any}, {{weights.outputs()}, Type::f32, Layout::a},
      {{1, weights.outputs(), 1, count}, output, Layout::nhwc}, {1, 1}, {0, 0}, {0, 0});
  return {operation, attributes, Engine()};
}

dnnl::memory Rearrange(const DenseWeights& weights, const dnnl::memory::desc& layout) {
  dnnl::memory plain({ShapeOf(weights), Type::s8, Layout::oihw}, Engine(),
                     const_cast<int8_t*>(weights.weights.data()));
  dnnl::memory packed(layout, Engine());
  dnnl::stream stream(Engine());
  dnnl::reorder(plain, packed).execute(stream, plain, packed);
  stream.wait();
  return packed;
}

}  // namespace

template <typename Output>
struct Dense<Output>::Kernel {
  // What one call needs to itself. Making it costs as much as a small call, so it is reused.
  struct Workspace {
    explicit Workspace(const dnnl::convolution_forward::primitive_desc& description)
        : stream(Engine()),
          source(description.src_desc(), Engine(), DNNL_MEMORY_NONE),
          destination(description.dst_desc(), Engine(), DNNL_MEMORY_NONE),
          scratchpad(description.scratchpad_desc(), Engine()) {}

    dnnl::stream stream;
    dnnl::memory source, destination, scratchpad;
  };

  dnnl::convolution_forward::primitive_desc description;
  dnnl::convolution_forward convolution;
  dnnl::memory weights, biases;
  std::mutex mutex;
  std::vector<std::unique_ptr<Workspace>> idle;

  std::unique_ptr<Workspace> Borrow() {
    const std::scoped_lock lock(mutex);
    if (idle.empty()) return std::make_unique<Workspace>(description);
    auto workspace = std::move(idle.back());
    idle.pop_back();
    return workspace;
  }
};

template <typename Output>
Dense<Output>::Dense(const DenseWeights& weights, int step, int most) : step_(step) {
  StayOnThisThread();
  const dnnl::memory biases({{weights.outputs()}, Type::f32, Layout::a}, Engine());
  // oneDNN 2 adds the bias before it scales.
  for (int i = 0; i < weights.outputs(); ++i) {
    static_cast<float*>(biases.get_data_handle())[i] = weights.biases[i] / weights.scales[i];
  }
  dnnl::memory packed;
  for (int count = step; count < most + step; count += step) {
    Kernel& k = *kernels_.emplace_back(std::make_unique<Kernel>());
    k.description = Describe(weights, count, std::is_same_v<Output, float> ? Type::f32 : Type::u8);
    k.convolution = dnnl::convolution_forward(k.description);
    if (!packed || packed.get_desc() != k.description.weights_desc()) {
      packed = Rearrange(weights, k.description.weights_desc());
    }
    k.weights = packed;
    k.biases = biases;
  }
}

template <typename Output>
Dense<Output>::~Dense() = default;

template <typename Output>
void Dense<Output>::Apply(const uint8_t* fields, int count, Output* responses) const {
  StayOnThisThread();
  Kernel& k = *kernels_[(count - 1) / step_];
  auto work = k.Borrow();
  work->source.set_data_handle(const_cast<uint8_t*>(fields));
  work->destination.set_data_handle(responses);
  const std::array<dnnl_exec_arg_t, 5> arguments{{{DNNL_ARG_SRC, work->source.get()},
                                                  {DNNL_ARG_WEIGHTS, k.weights.get()},
                                                  {DNNL_ARG_BIAS, k.biases.get()},
                                                  {DNNL_ARG_DST, work->destination.get()},
                                                  {DNNL_ARG_SCRATCHPAD, work->scratchpad.get()}}};
  dnnl::error::wrap_c_api(dnnl_primitive_execute(k.convolution.get(), work->stream.get(),
                                                 arguments.size(), arguments.data()),
                          "a convolution failed");
  const std::scoped_lock lock(k.mutex);
  k.idle.push_back(std::move(work));
}

template class Dense<float>;
template class Dense<uint8_t>;

void MultiplyMatrices(const float* a, bool transpose_a, const float* b, bool transpose_b, float* c,
                      int64_t m, int64_t n, int64_t k) {
  StayOnThisThread();
  dnnl::error::wrap_c_api(dnnl_sgemm(transpose_a ? 'T' : 'N', transpose_b ? 'T' : 'N', m, n, k, 1,
                                     a, transpose_a ? m : k, b, transpose_b ? k : n, 0, c, n),
                          "a matrix product failed");
}

}  // namespace ventral
