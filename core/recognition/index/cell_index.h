#pragma once

#include <climits>
#include <span>
#include <vector>

#include "core/recognition/index/cell_search.h"
#include "core/recognition/index/cell_table.h"
#include "core/recognition/index/vocabulary.h"

namespace ventral {

// How many of its nearest words a query reads, by its commonness.
struct Probing {
  int probes;
  int most_for_all = INT_MAX;  // A more common query reads one,
  int most_for_any = INT_MAX;  // or none.

  [[nodiscard]] int For(int commonness) const {
    if (commonness > most_for_any) return 0;
    return commonness > most_for_all ? 1 : probes;
  }
};

// Searches several tables as one. A query reads a few short runs of cells, so its cost hardly grows
// with the gallery. Similarities come back less each stored cell's handicap.
class CellIndex {
 public:
  // The vocabulary must outlive this.
  explicit CellIndex(const Vocabulary& vocabulary) : vocabulary_(&vocabulary) {}

  // Its views are numbered here from `first_view` on. Those that are not `in_use` are never found.
  void Add(CellTable table, uint32_t first_view, const std::vector<bool>& in_use);

  // The neighbors of each query among the cells under its nearest words.
  [[nodiscard]] std::vector<Neighbors> Search(std::span<const Cell* const> queries,
                                              Probing probing) const {
    return Search(queries, vocabulary_->NearestWords(queries), probing);
  }
  [[nodiscard]] std::vector<Neighbors> Search(std::span<const Cell* const> queries,
                                              std::span<const Neighbors> words,
                                              Probing probing) const;

  // `id` is a Neighbors::Id, of a lane that found a cell.
  [[nodiscard]] Origin origin(int id) const {
    const Page& page = pages_[id / kPageCells];
    Origin found = page.origins[id % kPageCells];
    found.view += page.first_view;
    return found;
  }

  // For any lane. Origins are scattered over the whole index.
  void PrefetchOrigin(int id) const {
    __builtin_prefetch(pages_[id / kPageCells].origins + id % kPageCells);
  }

 private:
  // Each table's ids start a new page, so that finding an id's table takes no branch.
  static constexpr unsigned kPageCells = 1 << 16;
  struct Page {
    const Origin* origins;
    uint32_t first_view;
  };

  struct Part {
    CellTable table;
    int first_block, first_node;    // Their numbers among those of all parts.
    std::vector<uint16_t> retired;  // As Run has them, or empty.
    int budget = 0;                 // Blocks to read for each probe.
  };

  // A node, and a query that reads its cells.
  using Read = std::pair<int, int>;

  class Descent;

  [[nodiscard]] std::vector<Read> ChooseRuns(std::span<const Cell* const> queries,
                                             std::span<const Neighbors> words,
                                             const Probing& probing) const;
  [[nodiscard]] Run RunOf(int node) const;
  // `reads` are in the order of their nodes, so that each run comes from memory once.
  [[nodiscard]] std::vector<Neighbors> ReadRuns(std::span<const Cell* const> queries,
                                                std::span<const Read> reads) const;

  const Vocabulary* vocabulary_;
  std::vector<Part> parts_;
  std::vector<Page> pages_;
  int nodes_ = 0;
  float effort_ = 1;
};

}  // namespace ventral
