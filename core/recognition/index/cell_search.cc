#include "core/recognition/index/cell_search.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/recognition/index/cell_search.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "core/cortex/kernels/bytes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {

template <typename Block>
HWY_INLINE Ints Row(const Block& block, size_t lane, int row) {
  const auto* numbers = reinterpret_cast<const int32_t*>(block.numbers.data());
  return hn::Load(IntTag(), numbers + lane + ptrdiff_t{row} * kBlockCells);
}

// Four numbers of each lane, from the `first` on, as signed bytes.
HWY_INLINE Ints Numbers(const CellBlock& block, size_t lane, int first) {
  return Row(block, lane, first / 4);
}

HWY_INLINE Ints Numbers(const SmallBlock& block, size_t lane, int first) {
  const Ints both = Row(block, lane, first / 8);
  const Ints levels =
      hn::And(first % 8 == 0 ? both : hn::ShiftRight<4>(both), hn::Set(IntTag(), 0x0F0F0F0F));
#if HWY_TARGET == HWY_SCALAR
  auto bytes = std::bit_cast<std::array<uint8_t, 4>>(levels.raw);
  for (uint8_t& byte : bytes) byte = SmallBlock::kNumbers[byte];
  return Broadcast(bytes.data());
#else
  const hn::Repartition<int8_t, IntTag> d;
  return hn::BitCast(IntTag(), hn::TableLookupBytes(hn::LoadDup128(d, SmallBlock::kNumbers.data()),
                                                    hn::BitCast(d, levels)));
#endif
}

// A similarity fits 16 bits, so it is no harm if a sum wraps around on the way.
template <typename Dot>
struct Similarity {
  static HWY_INLINE Ints Add(Ints sum, Ints a, Ints b) {
    if constexpr (Dot::kHasHalves) {
      return Dot::AddToHalves(sum, a, b);
    } else {
      return Dot::Add(sum, a, b);
    }
  }

  static HWY_INLINE Ints Join(Ints a, Ints b) {
    const hn::Repartition<std::conditional_t<Dot::kHasHalves, int16_t, int32_t>, IntTag> d;
    return hn::BitCast(IntTag(), hn::Add(hn::BitCast(d, a), hn::BitCast(d, b)));
  }

  static HWY_INLINE Ints Finish(Ints sum, Ints offsets) {
    if constexpr (Dot::kHasHalves) {
      return hn::ShiftRight<16>(hn::ShiftLeft<16>(hn::Add(Dot::Widen(sum), offsets)));
    } else {
      return hn::Add(sum, offsets);
    }
  }
};

// Calls take(query, block, first lane, similarities) for all pairs.
// Four queries meet two blocks at a time, so that each load serves several sums.
template <typename Dot, typename Block, typename Take>
HWY_INLINE void ForEachPairWith(Similarity<Dot> dot, std::span<const Cell* const> queries,
                                std::span<const Block> blocks, const Take& take) {
  const IntTag d;
  const auto finish = [&](size_t query, size_t block, size_t lane, Ints sums) HWY_ATTR
      __attribute__((always_inline)) {
    take(query, block, lane, dot.Finish(sums, hn::Load(d, &blocks[block].offsets[lane])));
  };
  size_t q = 0;
  for (; q + 3 <= queries.size(); q += 4) {
    const size_t last = std::min(q + 3, queries.size() - 1);
    std::array<const Cell*, 4> group{queries[q], queries[q + 1], queries[q + 2], queries[last]};
    for (size_t a = 0; a < blocks.size(); a += 2) {
      const size_t b = std::min(a + 1, blocks.size() - 1);
      for (size_t lane = 0; lane < kBlockCells; lane += hn::Lanes(d)) {
        // Or GCC copies each broadcast to the stack, and reads it from there twice.
        if constexpr (Dot::kHasHalves)
          asm volatile("" : "+r"(group[0]), "+r"(group[1]), "+r"(group[2]), "+r"(group[3]));
        Ints a0 = hn::Zero(d);
        Ints a1 = a0;
        Ints a2 = a0;
        Ints a3 = a0;
        Ints b0 = a0;
        Ints b1 = a0;
        Ints b2 = a0;
        Ints b3 = a0;
#pragma GCC unroll 16
        for (int i = 0; i < kCellNumbers; i += 4) {
          const Ints of_a = Numbers(blocks[a], lane, i);
          const Ints of_b = Numbers(blocks[b], lane, i);
          const auto add = [&](const Cell* query, Ints& to_a, Ints& to_b) HWY_ATTR {
            const Ints four = Broadcast(&query->numbers[i]);
            to_a = dot.Add(to_a, four, of_a);
            to_b = dot.Add(to_b, four, of_b);
          };
          add(group[0], a0, b0);
          add(group[1], a1, b1);
          add(group[2], a2, b2);
          add(group[3], a3, b3);
        }
        finish(q, a, lane, a0);
        finish(q + 1, a, lane, a1);
        finish(q + 2, a, lane, a2);
        if (last > q + 2) finish(last, a, lane, a3);
        if (b == a) continue;
        finish(q, b, lane, b0);
        finish(q + 1, b, lane, b1);
        finish(q + 2, b, lane, b2);
        if (last > q + 2) finish(last, b, lane, b3);
      }
    }
  }
  for (; q < queries.size(); ++q) {
    const Cell query = *queries[q];  // A copy can stay in registers.
    for (size_t b = 0; b < blocks.size(); ++b) {
      for (size_t lane = 0; lane < kBlockCells; lane += hn::Lanes(d)) {
        Ints even = hn::Zero(d);
        Ints odd = hn::Zero(d);
#pragma GCC unroll 16
        for (int i = 0; i < kCellNumbers; i += 8) {
          even = dot.Add(even, Broadcast(&query.numbers[i]), Numbers(blocks[b], lane, i));
          odd = dot.Add(odd, Broadcast(&query.numbers[i + 4]), Numbers(blocks[b], lane, i + 4));
        }
        finish(q, b, lane, dot.Join(even, odd));
      }
    }
  }
}

template <typename Block, typename Take>
HWY_INLINE void ForEachPair(std::span<const Cell* const> queries, std::span<const Block> blocks,
                            const Take& take) {
  WithBestDot([&](auto dot) HWY_ATTR __attribute__((always_inline)) {
    ForEachPairWith(Similarity<decltype(dot)>(), queries, blocks, take);
  });
}

void CompareCellsKernel(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                        int32_t* similarities) {
  ForEachPair(
      queries, blocks,
      [&](size_t query, size_t block, size_t lane, Ints found) HWY_ATTR
      __attribute__((always_inline)) {
        hn::StoreU(found, IntTag(),
                   similarities + (query * blocks.size() + block) * kBlockCells + lane);
      });
}

void AddTailsKernel(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                    int32_t* similarities) {
  ForEachPair(
      queries, blocks,
      [&](size_t query, size_t block, size_t lane, Ints found) HWY_ATTR
      __attribute__((always_inline)) {
        int32_t* sum = similarities + (query * blocks.size() + block) * kBlockCells + lane;
        hn::StoreU(hn::Add(hn::LoadU(IntTag(), sum), found), IntTag(), sum);
      });
}

// A lane's rank is the number of better ones, which takes no branch to count.
void RankLanesKernel(const Neighbors& neighbors, uint8_t* lanes) {
  const IntTag d;
  alignas(64) std::array<int32_t, kBlockCells> keys;  // With the lane in the low bits, none tie.
  alignas(64) std::array<int32_t, kBlockCells> ranks;
  for (size_t first = 0; first < kBlockCells; first += hn::Lanes(d)) {
    const Ints similarities = hn::Load(d, &neighbors.similarities[first]);
    hn::Store(hn::Add(hn::ShiftLeft<4>(similarities), hn::Iota(d, first)), d, &keys[first]);
  }
  for (size_t first = 0; first < kBlockCells; first += hn::Lanes(d)) {
    const Ints own = hn::Load(d, &keys[first]);
    Ints better = hn::Zero(d);
#pragma GCC unroll 16
    for (const int32_t key : keys)
      better = hn::Sub(better, hn::ShiftRight<31>(hn::Sub(own, hn::Set(d, key))));
    hn::Store(better, d, &ranks[first]);
  }
#pragma GCC unroll 16
  for (int lane = 0; lane < kBlockCells; ++lane) lanes[ranks[lane]] = lane;
}

HWY_INLINE void Keep(Ints found, Ints blocks, size_t lane, Neighbors& neighbors) {
  const IntTag d;
  int32_t* best = &neighbors.similarities[lane];
  int32_t* where = &neighbors.blocks[lane];
  const Ints before = hn::Load(d, best);
  hn::Store(hn::IfThenElse(hn::Gt(found, before), blocks, hn::Load(d, where)), d, where);
  hn::Store(hn::Max(found, before), d, best);
}

void FindNeighborsKernel(std::span<const Cell* const> queries, const Run& run,
                         std::span<Neighbors* const> neighbors,
                         std::span<const SmallBlock> upcoming) {
  constexpr int kLineBytes = 64;
  constexpr int kLinesAtOnce = 3;  // More would wait for each other, and hold up the arithmetic.
  const auto* line = reinterpret_cast<const char*>(upcoming.data());
  const char* end = line + upcoming.size_bytes();
  const int first_block = run.first_block;
  const uint16_t* retired = run.retired;
  ForEachPair(
      queries, run.blocks,
      [&](size_t query, size_t block, size_t lane, Ints found) HWY_ATTR
      __attribute__((always_inline)) {
        if (end - line >= kLinesAtOnce * kLineBytes) {
          for (int i = 0; i < kLinesAtOnce; ++i, line += kLineBytes) __builtin_prefetch(line, 0, 2);
        }
        const IntTag d;
        if (retired != nullptr && retired[block] != 0) {
          const Ints bits = hn::Shl(hn::Set(d, 1), hn::Iota(d, lane));
          found = hn::IfThenElse(hn::TestBit(hn::Set(d, retired[block]), bits), hn::Set(d, kNoCell),
                                 found);
        }
        Keep(found, hn::Set(d, first_block + static_cast<int>(block)), lane, *neighbors[query]);
      });
}

// A similarity carries its block in its low bits, so that one maximum keeps both.
void SearchAllKernel(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                     std::span<Neighbors> neighbors) {
  constexpr int kBits = 5;
  constexpr int kLast = (1 << kBits) - 1;  // So many blocks stay in the first cache.
  constexpr size_t kQueries = 4;
  using Lanes = std::array<int32_t, kBlockCells>;
  const IntTag d;
  for (size_t first = 0; first < blocks.size(); first += kLast + 1) {
    const size_t size = std::min<size_t>(kLast + 1, blocks.size() - first);
    for (size_t start = 0; start < queries.size(); start += kQueries) {
      const size_t count = std::min(kQueries, queries.size() - start);
      alignas(64) std::array<Lanes, kQueries> keys;
      for (Lanes& lanes : keys) lanes.fill(INT32_MIN);
      ForEachPair(
          queries.subspan(start, count), blocks.subspan(first, size),
          [&](size_t query, size_t block, size_t lane, Ints found) HWY_ATTR
          __attribute__((always_inline)) {
            const Ints key =
                hn::Add(hn::ShiftLeft<kBits>(found), hn::Set(d, kLast - static_cast<int>(block)));
            hn::Store(hn::Max(key, hn::Load(d, &keys[query][lane])), d, &keys[query][lane]);
          });
      for (size_t query = 0; query < count; ++query) {
        for (size_t lane = 0; lane < kBlockCells; lane += hn::Lanes(d)) {
          const Ints key = hn::Load(d, &keys[query][lane]);
          Keep(
              hn::ShiftRight<kBits>(key),
              hn::Sub(hn::Set(d, static_cast<int>(first) + kLast), hn::And(key, hn::Set(d, kLast))),
              lane, neighbors[start + query]);
        }
      }
    }
  }
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ventral {

HWY_EXPORT(CompareCellsKernel);
HWY_EXPORT(AddTailsKernel);
HWY_EXPORT(RankLanesKernel);
HWY_EXPORT(FindNeighborsKernel);
HWY_EXPORT(SearchAllKernel);

void CompareCells(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                  int32_t* similarities) {
  HWY_DYNAMIC_DISPATCH(CompareCellsKernel)(queries, blocks, similarities);
}

void CompareCells(std::span<const Cell* const> queries, std::span<const Cell> tails,
                  std::span<const CellBlock> blocks, std::span<const CellBlock> tail_blocks,
                  int32_t* similarities) {
  CompareCells(queries, blocks, similarities);
  if (tail_blocks.empty()) return;
  std::vector<const Cell*> tail_queries(tails.size());
  for (size_t i = 0; i < tails.size(); ++i) tail_queries[i] = &tails[i];
  HWY_DYNAMIC_DISPATCH(AddTailsKernel)(tail_queries, tail_blocks, similarities);
}

std::array<uint8_t, kBlockCells> Neighbors::RankLanes() const {
  std::array<uint8_t, kBlockCells> lanes{};
  HWY_DYNAMIC_DISPATCH(RankLanesKernel)(*this, lanes.data());
  return lanes;
}

void FindNeighbors(std::span<const Cell* const> queries, const Run& run,
                   std::span<Neighbors* const> neighbors, std::span<const SmallBlock> upcoming) {
  HWY_DYNAMIC_DISPATCH(FindNeighborsKernel)(queries, run, neighbors, upcoming);
}

void SearchAll(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
               std::span<Neighbors> neighbors) {
  HWY_DYNAMIC_DISPATCH(SearchAllKernel)(queries, blocks, neighbors);
}

}  // namespace ventral
#endif
