#include "core/cortex/kernels/dense.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cortex/kernels/dense.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "core/cortex/kernels/bytes-inl.h"
#include "core/cortex/sheet.h"

#ifndef VENTRAL_DENSE_CALL
#define VENTRAL_DENSE_CALL
namespace ventral {

struct DenseCall {
  const Fields& fields;
  int first, count;
  std::span<const int32_t> steps;  // From a field's start to each four of its inputs.
  const Dense::Quads* weights;
  const Dense::Runs* runs;
  const int32_t* weight_sums;
  std::span<const float> scales, offsets;
  float* floats;  // Either these or the bytes are written.
  uint8_t* bytes;
};

}  // namespace ventral
#endif

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {

// A tile of sums stays in the registers, of which x86 has only 16 without AVX-512.
constexpr bool kManyRegisters = !HWY_ARCH_X86 || HWY_TARGET <= HWY_AVX3;
constexpr int kTilePlaces = kManyRegisters ? kDenseStep : kDenseStep / 2;
constexpr int kLanes = hn::MaxLanes(IntTag());

using Starts = std::array<std::array<const uint8_t*, kTilePlaces>, kMostFieldParts>;

template <int kVectors>
using Sums = Ints[kVectors][kTilePlaces];  // NOLINT(modernize-avoid-c-arrays)

HWY_INLINE const int32_t* WeightsOf(const DenseCall& call, size_t neuron) {
  return &call.weights[neuron / kDenseNeurons * call.steps.size()].lanes[neuron % kDenseNeurons];
}

template <int kVectors>
HWY_INLINE void Respond(const DenseCall& call, const Sums<kVectors>& sums, size_t place,
                        size_t neuron) {
  const hn::RebindToFloat<IntTag> df;
  const size_t neurons = call.scales.size();
  float* const floats = call.floats;
  uint8_t* const bytes = call.bytes;
#pragma GCC unroll 3
  for (size_t v = 0; v < kVectors; ++v) {
    const size_t own = neuron + v * kLanes;
    const auto offset = hn::LoadU(df, &call.offsets[own]);
    const auto scale = hn::LoadU(df, &call.scales[own]);
#pragma GCC unroll 8
    for (size_t p = 0; p < kTilePlaces; ++p) {
      const auto response = hn::Mul(hn::Add(hn::ConvertTo(df, sums[v][p]), offset), scale);
      const size_t at = (place + p) * neurons + own;
      if (floats != nullptr) {
        hn::StoreU(response, df, floats + at);
      } else {
        StoreBytes(df, response, bytes + at);
      }
    }
  }
}

template <int kVectors, typename Dot>
HWY_NOINLINE void SumTile(Dot dot, const DenseCall& call, const Starts& starts, size_t place,
                          size_t neuron) {
  const IntTag d;
  const int32_t* weights[kVectors];  // NOLINT(modernize-avoid-c-arrays): these become registers.
  Sums<kVectors> sums;
#pragma GCC unroll 3
  for (size_t v = 0; v < kVectors; ++v) {
    const size_t own = neuron + v * kLanes;
    weights[v] = WeightsOf(call, own);
    const Ints start = kInputShift == 0
                           ? hn::Zero(d)
                           : hn::Mul(hn::LoadU(d, call.weight_sums + own), hn::Set(d, kInputShift));
#pragma GCC unroll 8
    for (Ints& sum : sums[v]) sum = start;
  }
  size_t i = 0;
  for (size_t part = 0; part < call.fields.parts.size(); ++part) {
    const Field& field = call.fields.parts[part];
    const std::array inputs = starts[part];
    for (const size_t end = i + field.rows * field.width / 4; i < end; ++i) {
      const ptrdiff_t step = call.steps[i];
      Ints quads[kVectors];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 3
      for (int v = 0; v < kVectors; ++v) quads[v] = hn::Load(d, weights[v] + kDenseNeurons * i);
#pragma GCC unroll 8
      for (int p = 0; p < kTilePlaces; ++p) {
        const Ints four = BroadcastInputs(inputs[p] + step);
#pragma GCC unroll 3
        for (int v = 0; v < kVectors; ++v) sums[v][p] = dot.Add(sums[v][p], four, quads[v]);
      }
    }
  }
  Respond(call, sums, place, neuron);
}

template <int kVectors>
HWY_INLINE void Fill(const int32_t* lanes, Sums<kVectors>& sums) {
#pragma GCC unroll 8
  for (ptrdiff_t i = 0; i < kVectors * kTilePlaces; ++i)
    sums[i % kVectors][i / kVectors] = hn::Load(IntTag(), lanes + i % kVectors * kLanes);
}

// Takes in runs of `kLength` steps, from the inputs as SumInRuns lays them out.
template <int kLength, typename Dot, int kVectors>
HWY_INLINE void AddRuns(const Dense::Runs& runs, size_t lane, const int32_t* weights,
                        const uint8_t* gathered, Sums<kVectors>& sums) {
  constexpr int kKind = 3 - std::countr_zero(unsigned{kLength});
  const auto* start = reinterpret_cast<const int32_t*>(runs.starts[kKind].data());
  for (const size_t first : runs.firsts[kKind]) {
    const int32_t* quads = weights + first * kDenseNeurons;
    const uint8_t* inputs = gathered + 4 * (first * kTilePlaces - first % 4 * (kTilePlaces - 1));
    Sums<kVectors> halves;
    Fill(start + lane, halves);
    start += kDenseNeurons;
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < kLength; ++i) {
#pragma GCC unroll 8
      for (ptrdiff_t p = 0; p < kTilePlaces; ++p) {
        const Ints four = Broadcast(inputs + 16 * (i / 4 * kTilePlaces + p) + i % 4 * 4);
#pragma GCC unroll 2
        for (ptrdiff_t v = 0; v < kVectors; ++v) {
          halves[v][p] = Dot::AddToHalves(
              halves[v][p], four, hn::Load(IntTag(), quads + i * kDenseNeurons + v * kLanes));
        }
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < kVectors * kTilePlaces; ++i) {
      Ints& sum = sums[i % kVectors][i / kVectors];
      sum = hn::Add(sum, Dot::Widen(halves[i % kVectors][i / kVectors]));
    }
  }
}

// All neurons of a tile, for a Dot with halves. `gathered` is room for [input / 16][place][16].
template <typename Dot>
HWY_NOINLINE void SumInRuns(const DenseCall& call, const Starts& starts, size_t place,
                            uint8_t* gathered) {
  constexpr int kVectors = kLanes < kDenseNeurons ? 2 : 1;
  for (size_t i = 0, part = 0; part < call.fields.parts.size(); ++part) {
    const Field& field = call.fields.parts[part];
    const std::array inputs = starts[part];
    for (const size_t end = i + field.rows * field.width / 4; i < end; i += 4) {
      const ptrdiff_t step = call.steps[i];
#pragma GCC unroll 8
      for (size_t p = 0; p < kTilePlaces; ++p)
        std::memcpy(gathered + 4 * i * kTilePlaces + 16 * p, inputs[p] + step, 16);
    }
  }
  for (size_t neuron = 0; neuron < call.scales.size(); neuron += size_t{kVectors} * kLanes) {
    const Dense::Runs& runs = call.runs[neuron / kDenseNeurons];
    const int32_t* weights = WeightsOf(call, neuron);
    const size_t lane = neuron % kDenseNeurons;
    Sums<kVectors> sums;
    Fill(&runs.undo.lanes[lane], sums);
    AddRuns<8, Dot>(runs, lane, weights, gathered, sums);
    AddRuns<4, Dot>(runs, lane, weights, gathered, sums);
    AddRuns<2, Dot>(runs, lane, weights, gathered, sums);
    Respond(call, sums, place, neuron);
  }
}

template <typename Dot>
HWY_INLINE void SumInTiles(Dot dot, const DenseCall& call, const Starts& starts, size_t place) {
  for (size_t neuron = 0; neuron < call.scales.size();) {
    const size_t left = (call.scales.size() - neuron) / kLanes;
    if (left == 1) {
      SumTile<1>(dot, call, starts, place, neuron);
      neuron += kLanes;
    } else if (!kManyRegisters || left == 2 || left == 4) {
      SumTile<2>(dot, call, starts, place, neuron);
      neuron += size_t{2} * kLanes;
    } else {
      SumTile<3>(dot, call, starts, place, neuron);
      neuron += size_t{3} * kLanes;
    }
  }
}

void DenseKernel(const DenseCall& call) {
  const auto& [parts, columns, quartered] = call.fields;
  const int places = quartered ? 4 : 1;
  ptrdiff_t x = call.first % columns;
  ptrdiff_t y = call.first / columns;
  Starts starts{};
  Buffer<uint8_t> gathered(Dot::kHasHalves ? 4 * call.steps.size() * kTilePlaces : 0);
  for (int column = 0; column < call.count;) {
    const size_t place = static_cast<size_t>(column) * places;
    for (int p = 0; p < kTilePlaces; p += places) {
      for (size_t part = 0; part < parts.size(); ++part) {
        const Field& field = parts[part];
        const uint8_t** start = &starts[part][p];
        start[0] = field.first + x * field.across + y * field.down;
        if (!quartered) continue;
        start[1] = start[0] + field.across / 2;
        start[2] = start[0] + field.down / 2;
        start[3] = start[1] + field.down / 2;
      }
      // The last column fills up its tile.
      if (++column < call.count && ++x == columns) x = 0, ++y;
    }
    WithBestDot([&]<typename Dot>(Dot dot) HWY_ATTR {
      if constexpr (Dot::kHasHalves) {
        SumInRuns<Dot>(call, starts, place, gathered.data());
      } else {
        SumInTiles(dot, call, starts, place);
      }
    });
  }
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ventral {

HWY_EXPORT(DenseKernel);

namespace {

// Where each half starts, so that its least sum over a run is the least that it can hold. Returns
// whether the greatest sums fit too.
bool FindStart(std::span<const Dense::Quads> run, Dense::Runs::Start& start) {
  constexpr int kBytes = sizeof(Dense::Quads);
  std::array<int16_t, kBytes> sizes{};
  std::array<int16_t, kBytes> below{};
  for (const Dense::Quads& quads : run) {
    const auto weights = std::bit_cast<std::array<int8_t, kBytes>>(quads);
    for (int i = 0; i < kBytes; ++i) {
      sizes[i] += std::max<int16_t>(weights[i], -weights[i]);
      below[i] -= std::min<int16_t>(0, weights[i]);
    }
  }
  int16_t most = 0;
  for (size_t i = 0; i < start.halves.size(); ++i) {
    most = std::max<int16_t>(most, sizes[2 * i] + sizes[2 * i + 1]);
    start.halves[i] = INT16_MIN + UINT8_MAX * (below[2 * i] + below[2 * i + 1]);
  }
  return most * UINT8_MAX <= UINT16_MAX;
}

Dense::Runs FindRuns(std::span<const Dense::Quads> group) {
  static_assert(4 * kMaxWeight * UINT8_MAX <= UINT16_MAX, "a run of 2 always fits");
  Dense::Runs runs;
  for (size_t first = 0; first < group.size();) {
    size_t kind = first % 4 != 0 ? 2 : first + 8 > group.size() ? 1 : 0;
    Dense::Runs::Start start{};
    while (!FindStart(group.subspan(first, 8 >> kind), start) && kind < 2) ++kind;
    runs.firsts[kind].push_back(first);
    runs.starts[kind].push_back(start);
    for (size_t i = 0; i < kDenseNeurons; ++i)
      runs.undo.lanes[i] -= start.halves[2 * i] + start.halves[2 * i + 1];
    first += 8 >> kind;
  }
  return runs;
}

}  // namespace

Dense::Dense(const DenseWeights& weights)
    : inputs_(weights.inputs),
      weights_(weights.weights.size() / sizeof(Quads)),
      scales_(weights.scales) {
  const size_t quads = inputs_ / 4;
  for (size_t neuron = 0; neuron < scales_.size(); ++neuron) {
    offsets_.push_back(weights.biases[neuron] / scales_[neuron]);
    const auto row = weights.weights.begin() + neuron * inputs_;
    weight_sums_.push_back(std::accumulate(row, row + inputs_, 0));
    for (size_t i = 0; i < quads; ++i) {
      std::memcpy(&weights_[neuron / kDenseNeurons * quads + i].lanes[neuron % kDenseNeurons],
                  &weights.weights[4 * (neuron * quads + i)], sizeof(int32_t));
    }
  }
  for (size_t first = 0; first < weights_.size(); first += quads)
    runs_.push_back(FindRuns(std::span(weights_).subspan(first, quads)));
}

void Dense::Run(const Fields& fields, int first, int count, float* floats, uint8_t* bytes) const {
  std::vector<int32_t> steps(inputs_ / 4);
  auto step = steps.begin();
  for (const Field& field : fields.parts) {
    for (int row = 0; row < field.rows; ++row) {
      for (int i = 0; i < field.width; i += 4) *step++ = row * field.pitch + i;
    }
  }
  HWY_DYNAMIC_DISPATCH(DenseKernel)
  ({fields, first, count, steps, weights_.data(), runs_.data(), weight_sums_.data(), scales_,
    offsets_, floats, bytes});
}

void Dense::Apply(const Fields& fields, int first, int count, float* responses) const {
  Run(fields, first, count, responses, nullptr);
}

void Dense::Apply(const Fields& fields, int first, int count, uint8_t* responses) const {
  Run(fields, first, count, nullptr, responses);
}

void Dense::Apply(const uint8_t* inputs, int count, float* responses) const {
  const Field row{inputs, inputs_, 0, inputs_};
  Apply({{&row, 1}, count}, 0, count, responses);
}

}  // namespace ventral
#endif
