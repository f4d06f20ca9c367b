#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "core/recognition/index/cell_block.h"

namespace ventral {

// Writes each query's similarity to every lane of `blocks`, one row a query.
void CompareCells(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
                  int32_t* similarities);

// The same for cells that have tails, unless `tail_blocks` is empty.
void CompareCells(std::span<const Cell* const> queries, std::span<const Cell> tails,
                  std::span<const CellBlock> blocks, std::span<const CellBlock> tail_blocks,
                  int32_t* similarities);

// The most similar cell seen so far in each lane. It always holds the best of all and most of the
// next best, and unlike a sorted list it is kept without a branch.
struct alignas(64) Neighbors {
  Neighbors() { similarities.fill(kNoCell); }

  [[nodiscard]] int Id(int lane) const { return blocks[lane] * kBlockCells + lane; }
  [[nodiscard]] int Best() const {
    return std::accumulate(similarities.begin(), similarities.end(), kNoCell,
                           [](int a, int b) { return std::max(a, b); });
  }
  [[nodiscard]] int BestLane() const { return RankLanes()[0]; }
  // Best first.
  [[nodiscard]] std::array<uint8_t, kBlockCells> RankLanes() const;

  // As if the blocks that `later` saw had been seen after these.
  void Merge(const Neighbors later) {
    for (int lane = 0; lane < kBlockCells; ++lane) {
      blocks[lane] =
          later.similarities[lane] > similarities[lane] ? later.blocks[lane] : blocks[lane];
      similarities[lane] = std::max(similarities[lane], later.similarities[lane]);
    }
  }

  std::array<int32_t, kBlockCells> similarities{};
  std::array<int32_t, kBlockCells> blocks{};
};

// Consecutive blocks of an index.
struct Run {
  std::span<const SmallBlock> blocks;
  int first_block = 0;                // Its number in the index.
  const uint16_t* retired = nullptr;  // If set, a bit for each lane of each block that is skipped.
};

// Updates each query's neighbors with a run. Meanwhile it fetches `upcoming` into the cache: the
// processor would notice a short run too late.
void FindNeighbors(std::span<const Cell* const> queries, const Run& run,
                   std::span<Neighbors* const> neighbors,
                   std::span<const SmallBlock> upcoming = {});

// Updates each query's neighbors with all of `blocks`.
void SearchAll(std::span<const Cell* const> queries, std::span<const CellBlock> blocks,
               std::span<Neighbors> neighbors);

}  // namespace ventral
