#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/recognition/index/cell_search.h"
#include "core/recognition/index/huge_pages.h"
#include "core/recognition/index/vocabulary.h"
#include "core/recognition/views/view_features.h"

namespace ventral {

// Stored cells filed under the model's words, so that a search reads a few short lists instead of
// every cell. Similarities come back less about each stored cell's `chance`. Immutable.
class CellIndex {
 public:
  // Takes a cell, and its view's number in the Index.
  using File = std::function<void(const StoredCell&, uint32_t view)>;

  // Where a stored cell came from.
  struct Origin {
    uint32_t view;
    int8_t x, y;
    uint8_t tilt;
  };

  CellIndex() = default;
  // `for_each_cell` is called twice, and files the same cells both times. The vocabulary must
  // outlive this.
  CellIndex(const Vocabulary& vocabulary, int outline_bonus,
            const std::function<void(const File&)>& for_each_cell);

  // The neighbors of each query among the cells under its `probes` nearest words. Of a long list
  // only the nearest subwords are read, so the cost hardly grows with the gallery.
  [[nodiscard]] std::vector<Neighbors> Search(std::span<const Cell* const> queries,
                                              int probes) const;

  // `id` is a Neighbors::Id.
  [[nodiscard]] const Origin& origin(int id) const { return origins_[id]; }

 private:
  // A word's cells start a new block, and lie in the order of their subwords.
  struct Run {
    int first_block = 0;
    int blocks = 0;
  };

  // A run, and a query that reads it.
  using Read = std::pair<int, int>;

  [[nodiscard]] std::vector<Read> ChooseRuns(std::span<const Cell* const> queries,
                                             int probes) const;
  // `reads` are in the order of their runs, so that each run comes from memory once.
  [[nodiscard]] std::vector<Neighbors> ReadRuns(std::span<const Cell* const> queries,
                                                std::span<const Read> reads) const;

  const Vocabulary* vocabulary_ = nullptr;
  std::vector<Run> runs_;  // For each subword, and then for each word.
  HugeVector<CellBlock> blocks_;
  HugeVector<Origin> origins_;
};

}  // namespace ventral
