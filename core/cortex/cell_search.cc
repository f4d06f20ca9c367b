#include "core/cortex/cell_search.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cortex/cell_search.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::CappedTag<int32_t, kBlockCells>;
using Ints = hn::Vec<IntTag>;

// Adds to each lane the dot product of its four unsigned bytes in `a` and signed bytes in `b`.
// Highway 1.0 has no such operation.
HWY_INLINE Ints AddDot(Ints sum, Ints a, Ints b) {
#if HWY_TARGET == HWY_AVX3_DL
  // Highway checks for AVX-512 VNNI at run time but does not enable its intrinsics.
  asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
  return sum;
#elif HWY_TARGET == HWY_AVX3
  return sum + Ints{_mm512_madd_epi16(_mm512_maddubs_epi16(a.raw, b.raw), _mm512_set1_epi16(1))};
#elif HWY_TARGET == HWY_AVX2
  return sum + Ints{_mm256_madd_epi16(_mm256_maddubs_epi16(a.raw, b.raw), _mm256_set1_epi16(1))};
#else
  for (int shift = 24; shift >= 0; shift -= 8) {
    sum = hn::Add(sum, hn::Mul(hn::ShiftRight<24>(hn::ShiftLeftSame(a, shift)),
                               hn::ShiftRight<24>(hn::ShiftLeftSame(b, shift))));
  }
  return sum;
#endif
}

HWY_INLINE Ints FourNumbers(const Cell* cell, int first) {
  int32_t four = 0;
  std::memcpy(&four, &cell->numbers[first], sizeof(four));
  return hn::Set(IntTag(), four);
}

// Calls take(query, block, first lane, similarities) for all pairs. Queries go four at a time, so
// that a block is loaded once for them and their sums overlap; the last one fills up its group.
template <typename Take>
HWY_INLINE void ForEachPair(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                            const Take& take) {
  const IntTag d;
  for (size_t q0 = 0; q0 < queries.size(); q0 += 4) {
    const size_t last = queries.size() - 1;
    const size_t q1 = std::min(q0 + 1, last);
    const size_t q2 = std::min(q0 + 2, last);
    const size_t q3 = std::min(q0 + 3, last);
    for (size_t b = 0; b < blocks.size(); ++b) {
      const auto* numbers = reinterpret_cast<const int32_t*>(blocks[b].numbers.data());
      for (size_t lane = 0; lane < kBlockCells; lane += hn::Lanes(d)) {
        Ints s0 = hn::Load(d, &blocks[b].offsets[lane]);
        Ints s1 = s0;
        Ints s2 = s0;
        Ints s3 = s0;
#pragma GCC unroll 16
        for (int i = 0; i < kCellNumbers; i += 4) {
          const Ints stored = hn::Load(d, numbers + lane + i * kBlockCells / 4);
          s0 = AddDot(s0, FourNumbers(queries[q0], i), stored);
          s1 = AddDot(s1, FourNumbers(queries[q1], i), stored);
          s2 = AddDot(s2, FourNumbers(queries[q2], i), stored);
          s3 = AddDot(s3, FourNumbers(queries[q3], i), stored);
        }
        take(q0, b, lane, s0);
        take(q1, b, lane, s1);
        take(q2, b, lane, s2);
        take(q3, b, lane, s3);
      }
    }
  }
}

void CompareCellsKernel(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                        int32_t* similarities) {
  ForEachPair(queries, blocks, [&](size_t query, size_t block, size_t lane, Ints found) HWY_ATTR {
    hn::StoreU(found, IntTag(),
               similarities + (query * blocks.size() + block) * kBlockCells + lane);
  });
}

void FindNeighborsKernel(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                         int first_block, std::span<Neighbors* const> neighbors) {
  ForEachPair(queries, blocks, [&](size_t query, size_t block, size_t lane, Ints found) HWY_ATTR {
    const IntTag d;
    int32_t* best = &neighbors[query]->similarities[lane];
    int32_t* where = &neighbors[query]->blocks[lane];
    const Ints before = hn::Load(d, best);
    const Ints here = hn::Set(d, first_block + static_cast<int>(block));
    hn::Store(hn::IfThenElse(hn::Gt(found, before), here, hn::Load(d, where)), d, where);
    hn::Store(hn::Max(found, before), d, best);
  });
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ventral {

HWY_EXPORT(CompareCellsKernel);
HWY_EXPORT(FindNeighborsKernel);

void CompareCells(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                  int32_t* similarities) {
  HWY_DYNAMIC_DISPATCH(CompareCellsKernel)(queries, blocks, similarities);
}

void FindNeighbors(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                   int first_block, std::span<Neighbors* const> neighbors) {
  HWY_DYNAMIC_DISPATCH(FindNeighborsKernel)(queries, blocks, first_block, neighbors);
}

std::vector<Neighbors> SearchAll(std::span<const Cell* const> queries,
                                 std::span<const CellBlock> blocks) {
  constexpr size_t kCachedBlocks = 32;  // As many as stay in the first cache.
  std::vector<Neighbors> neighbors(queries.size());
  std::vector<Neighbors*> targets;
  targets.reserve(queries.size());
  for (Neighbors& target : neighbors) targets.push_back(&target);
  for (size_t first = 0; first < blocks.size(); first += kCachedBlocks) {
    FindNeighbors(queries, blocks.subspan(first, std::min(kCachedBlocks, blocks.size() - first)),
                  static_cast<int>(first), targets);
  }
  return neighbors;
}

}  // namespace ventral
#endif
