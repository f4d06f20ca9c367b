#include "core/recognition/cell_index.h"

#include <numeric>

namespace ventral {

CellIndex::CellIndex(const Model& model, std::span<const Entry> entries) {
  const size_t words = model.weights().words.size();
  const auto word_of = [&](const Entry& entry) { return entry.stored->word % words; };
  std::vector<int> filed(words);
  for (const Entry& entry : entries) ++filed[word_of(entry)];
  first_blocks_.push_back(0);
  for (int& count : filed) {
    first_blocks_.push_back(first_blocks_.back() + (count + kBlockCells - 1) / kBlockCells);
    count = 0;
  }
  blocks_.resize(first_blocks_.back());
  origins_.resize(blocks_.size() * kBlockCells);
  for (const Entry& entry : entries) {
    const StoredCell& stored = *entry.stored;
    const int id = first_blocks_[word_of(entry)] * kBlockCells + filed[word_of(entry)]++;
    blocks_[id / kBlockCells].Set(id % kBlockCells, stored.cell, stored.chance);
    origins_[id] = {entry.view, stored.x, stored.y, stored.tilt};
  }
}

std::vector<Neighbors> CellIndex::Search(const Model& model, std::span<const Cell* const> queries,
                                         int probes) const {
  // Queries are grouped by word, so that each list comes from memory once.
  std::vector<Neighbors> nearest_words = SearchAll(queries, model.words());
  std::vector<int> probed;
  probed.reserve(queries.size() * probes);
  std::vector<int> ends(first_blocks_.size());
  for (Neighbors& nearest : nearest_words) {
    for (int probe = 0; probe < probes; ++probe) {
      const int lane = nearest.BestLane();
      probed.push_back(nearest.Id(lane));
      ++ends[probed.back() + 1];
      nearest.similarities[lane] = kNoCell;
    }
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());

  std::vector<Neighbors> neighbors(queries.size());
  std::vector<const Cell*> grouped(probed.size());
  std::vector<Neighbors*> targets(probed.size());
  for (size_t i = 0; i < probed.size(); ++i) {
    const int place = ends[probed[i]]++;
    grouped[place] = queries[i / probes];
    targets[place] = &neighbors[i / probes];
  }
  for (size_t word = 0, start = 0; word + 1 < ends.size(); start = ends[word++]) {
    const size_t count = ends[word] - start;
    if (count == 0) continue;
    const int first = first_blocks_[word];
    FindNeighbors(std::span(grouped).subspan(start, count),
                  std::span(blocks_).subspan(first, first_blocks_[word + 1] - first), first,
                  std::span(targets).subspan(start, count));
  }
  return neighbors;
}

}  // namespace ventral
