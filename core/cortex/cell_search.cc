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

// Calls take(query, block, first lane, similarities) for all pairs. Queries go four at a time while
// they last, so that a block is loaded once for them and their sums overlap.
template <typename Take>
HWY_INLINE void ForEachPair(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                            const Take& take) {
  const IntTag d;
  const auto stored = [&](size_t block, size_t lane, int first) HWY_ATTR {
    const auto* numbers = reinterpret_cast<const int32_t*>(blocks[block].numbers.data());
    return hn::Load(d, numbers + lane + first * kBlockCells / 4);
  };
  size_t q = 0;
  for (; q + 4 <= queries.size(); q += 4) {
    const std::array<const Cell*, 4> group{queries[q], queries[q + 1], queries[q + 2],
                                           queries[q + 3]};
    for (size_t b = 0; b < blocks.size(); ++b) {
      for (size_t lane = 0; lane < kBlockCells; lane += hn::Lanes(d)) {
        Ints s0 = hn::Load(d, &blocks[b].offsets[lane]);
        Ints s1 = s0;
        Ints s2 = s0;
        Ints s3 = s0;
#pragma GCC unroll 16
        for (int i = 0; i < kCellNumbers; i += 4) {
          const Ints numbers = stored(b, lane, i);
          s0 = AddDot(s0, FourNumbers(group[0], i), numbers);
          s1 = AddDot(s1, FourNumbers(group[1], i), numbers);
          s2 = AddDot(s2, FourNumbers(group[2], i), numbers);
          s3 = AddDot(s3, FourNumbers(group[3], i), numbers);
        }
        take(q, b, lane, s0);
        take(q + 1, b, lane, s1);
        take(q + 2, b, lane, s2);
        take(q + 3, b, lane, s3);
      }
    }
  }
  for (; q < queries.size(); ++q) {
    const Cell query = *queries[q];  // A copy can stay in registers.
    for (size_t b = 0; b < blocks.size(); ++b) {
      for (size_t lane = 0; lane < kBlockCells; lane += hn::Lanes(d)) {
        Ints even = hn::Load(d, &blocks[b].offsets[lane]);
        Ints odd = hn::Zero(d);
#pragma GCC unroll 16
        for (int i = 0; i < kCellNumbers; i += 8) {
          even = AddDot(even, FourNumbers(&query, i), stored(b, lane, i));
          odd = AddDot(odd, FourNumbers(&query, i + 4), stored(b, lane, i + 4));
        }
        take(q, b, lane, hn::Add(even, odd));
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
