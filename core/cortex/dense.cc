// The only file that knows oneDNN, whose interface differs between major versions.
#include "core/cortex/dense.h"

#include <omp.h>

#include <array>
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

}  // namespace

template <typename Output>
struct Dense<Output>::Kernel {
  dnnl::convolution_forward::primitive_desc description;
  dnnl::convolution_forward convolution;
  dnnl::memory::desc source, destination, scratchpad;
  dnnl::memory weights, biases;
};

template <typename Output>
Dense<Output>::Dense(const DenseWeights& weights, int batch) : kernel_(std::make_unique<Kernel>()) {
  StayOnThisThread();
  Kernel& k = *kernel_;
  const int outputs = weights.outputs();
  const dnnl::memory::dims shape{outputs, weights.inputs, 1, 1};
  k.source = {{1, weights.inputs, 1, batch}, Type::u8, Layout::nhwc};
  k.destination = {
      {1, outputs, 1, batch}, std::is_same_v<Output, float> ? Type::f32 : Type::u8, Layout::nhwc};
  k.biases = dnnl::memory({{outputs}, Type::f32, Layout::a}, Engine());
  // oneDNN 2 adds the bias before it scales.
  auto* biases = static_cast<float*>(k.biases.get_data_handle());
  for (int i = 0; i < outputs; ++i) biases[i] = weights.biases[i] / weights.scales[i];

  dnnl::primitive_attr attributes;
  attributes.set_output_scales(/*mask=*/1 << 1, weights.scales);
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  const dnnl::convolution_forward::desc operation(
      dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct, k.source,
      {shape, Type::s8, Layout::any}, k.biases.get_desc(), k.destination, {1, 1}, {0, 0}, {0, 0});
  k.description = {operation, attributes, Engine()};
  k.convolution = dnnl::convolution_forward(k.description);
  k.scratchpad = k.description.scratchpad_desc();

  dnnl::memory plain({shape, Type::s8, Layout::oihw}, Engine(),
                     const_cast<int8_t*>(weights.weights.data()));
  k.weights = dnnl::memory(k.description.weights_desc(), Engine());
  dnnl::stream stream(Engine());
  dnnl::reorder(plain, k.weights).execute(stream, plain, k.weights);
  stream.wait();
}

template <typename Output>
Dense<Output>::~Dense() = default;

template <typename Output>
void Dense<Output>::Apply(const uint8_t* fields, Output* responses) const {
  StayOnThisThread();
  const Kernel& k = *kernel_;
  thread_local const dnnl::stream stream(Engine());
  const dnnl::memory source(k.source, Engine(), const_cast<uint8_t*>(fields));
  const dnnl::memory destination(k.destination, Engine(), responses);
  const dnnl::memory scratchpad(k.scratchpad, Engine());
  const std::array<dnnl_exec_arg_t, 5> arguments{{{DNNL_ARG_SRC, source.get()},
                                                  {DNNL_ARG_WEIGHTS, k.weights.get()},
                                                  {DNNL_ARG_BIAS, k.biases.get()},
                                                  {DNNL_ARG_DST, destination.get()},
                                                  {DNNL_ARG_SCRATCHPAD, scratchpad.get()}}};
  dnnl::error::wrap_c_api(
      dnnl_primitive_execute(k.convolution.get(), stream.get(), arguments.size(), arguments.data()),
      "a convolution failed");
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
