#include "core/recognition/index/cell_index.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/numeric/buckets.h"
#include "core/base/numeric/parallel_for.h"

namespace ventral {
namespace {

// More finds slender objects a little more often, and costs time.
constexpr int kBlocksPerProbe = 16;
// Of those, for a small table among large ones. Reading less would cost more than it saves.
constexpr int kLeastBlocks = 4;

// In a large index few queries share a run, and each comes from memory. So there a search makes
// only this share of its probes, and reads this share of their blocks.
float Effort(size_t blocks) {
  constexpr float kSharedBlocks = 200'000;  // About 1,300 objects of 36 views.
  constexpr float kPower = 0.35F;
  return std::clamp(std::pow(kSharedBlocks / blocks, kPower), 0.5F, 1.0F);
}

constexpr auto kNodeOf = [](const std::pair<int, int>& read) { return read.first; };

using Ranks = std::array<uint8_t, kBlockCells>;

Ranks RankCenters(const Cell* query, const CellBlock& centers) {
  Neighbors found;
  CompareCells({&query, 1}, {&centers, 1}, found.similarities.data());
  return found.RankLanes();
}

}  // namespace

// One query's way down from one word, in each table.
class CellIndex::Descent {
 public:
  Descent(const Vocabulary& vocabulary, const Cell* cell, int query, int word,
          std::vector<Read>& reads)
      : vocabulary_(vocabulary), cell_(cell), query_(query), word_(word), reads_(reads) {}

  // Reads a short node whole, and else its nearest children. Returns the blocks that takes.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
  int Visit(const Part& part, int number, int wanted) {
    const CellTable::Node& node = part.table.nodes[number];
    const int blocks = node.blocks();
    if (blocks == 0) return 0;
    if (blocks <= 2 * part.budget || node.children == 0) {
      reads_.emplace_back(part.first_node + number, query_);
      return blocks;
    }
    int read = 0;
    for (const int child : RankChildren(part.table, number)) {
      read += Visit(part, node.children + child, wanted - read);
      if (read >= wanted) break;
    }
    return read;
  }

 private:
  Ranks RankChildren(const CellTable& table, int number) {
    if (number != word_) {
      const size_t from_end = (table.nodes.size() - table.nodes[number].children) / kBlockCells;
      return RankCenters(cell_, *(table.centers.end() - from_end));
    }
    if (!subwords_) subwords_ = RankCenters(cell_, vocabulary_.subwords[word_]);
    return *subwords_;
  }

  const Vocabulary& vocabulary_;
  const Cell* cell_;
  int query_, word_;
  std::vector<Read>& reads_;
  std::optional<Ranks> subwords_;  // The same in all tables.
};

void CellIndex::Add(CellTable table, uint32_t first_view, const std::vector<bool>& in_use) {
  Part& part = parts_.emplace_back(Part{
      std::move(table), static_cast<int>(pages_.size() * kPageCells / kBlockCells), nodes_, {}});
  nodes_ += std::ssize(part.table.nodes);
  const std::span origins = part.table.origins;
  for (size_t id = 0; id <= origins.size(); id += kPageCells)
    pages_.push_back({origins.data() + id, first_view});
  if (std::count(in_use.begin(), in_use.end(), false) > 0) {
    part.retired.resize(part.table.blocks.size());
    for (size_t id = 0; id < origins.size(); ++id) {
      if (!in_use[origins[id].view]) part.retired[id / kBlockCells] |= 1 << id % kBlockCells;
    }
  }
  size_t blocks = 1;
  for (const Part& each : parts_) blocks += each.table.blocks.size();
  effort_ = Effort(blocks);
  for (Part& each : parts_) {
    each.budget = std::max<int>(
        kLeastBlocks, std::lround(effort_ * kBlocksPerProbe * each.table.blocks.size() / blocks));
  }
}

std::vector<CellIndex::Read> CellIndex::ChooseRuns(std::span<const Cell* const> queries,
                                                   std::span<const Neighbors> words,
                                                   const Probing& probing) const {
  std::vector<Read> probed;
  probed.reserve(queries.size() * probing.probes);
  for (int query = 0; query < std::ssize(queries); ++query) {
    const Ranks lanes = words[query].RankLanes();
    const int probes = probing.For(words[query].similarities[lanes[0]]);
    for (const int lane : std::span(lanes).first(probes))
      probed.emplace_back(words[query].Id(lane), query);
  }
  // Word by word, so that each one's nodes and centers come from memory once.
  const Buckets<Read> by_word(probed, vocabulary_->subwords.size(), kNodeOf);
  std::vector<Read> reads;
  reads.reserve(2 * probed.size());
  for (const auto& [word, query] : by_word.all()) {
    Descent descent(*vocabulary_, queries[query], query, word, reads);
    for (const Part& part : parts_) descent.Visit(part, word, part.budget);
  }
  return reads;
}

Run CellIndex::RunOf(int node) const {
  const Part& part = *(std::ranges::upper_bound(parts_, node, {}, &Part::first_node) - 1);
  const CellTable::Node& own = part.table.nodes[node - part.first_node];
  const int first = own.first_block();
  // Only cells that are all alike make a longer leaf, and more of those tell nothing.
  const int blocks = std::min(own.blocks(), 2 * kBlocksPerProbe);
  return {part.table.blocks.subspan(first, blocks), part.first_block + first,
          part.retired.empty() ? nullptr : &part.retired[first]};
}

std::vector<Neighbors> CellIndex::ReadRuns(std::span<const Cell* const> queries,
                                           std::span<const Read> reads) const {
  std::vector<Neighbors> neighbors(queries.size());
  std::vector<const Cell*> readers;
  std::vector<Neighbors*> targets;
  Run run = reads.empty() ? Run() : RunOf(reads[0].first);
  for (auto read = reads.begin(); read != reads.end();) {
    const int node = read->first;
    readers.clear();
    targets.clear();
    for (; read != reads.end() && read->first == node; ++read) {
      readers.push_back(queries[read->second]);
      targets.push_back(&neighbors[read->second]);
      __builtin_prefetch(targets.back());
    }
    const Run next = read == reads.end() ? Run() : RunOf(read->first);
    FindNeighbors(readers, run, targets, next.blocks);
    run = next;
  }
  return neighbors;
}

std::vector<Neighbors> CellIndex::Search(std::span<const Cell* const> queries,
                                         std::span<const Neighbors> words, Probing probing) const {
  probing.probes = static_cast<int>(std::ceil(effort_ * probing.probes));
  const size_t parts = ParallelParts();
  std::vector<std::vector<Read>> chosen(parts);
  ParallelFor(parts, [&](size_t i) {
    const std::span own = PartOf(queries, i, parts);
    chosen[i] = ChooseRuns(own, PartOf(words, i, parts), probing);
    for (auto& [node, query] : chosen[i]) query += own.data() - queries.data();
  });

  for (size_t i = 1; i < parts; ++i) std::ranges::copy(chosen[i], std::back_inserter(chosen[0]));
  const Buckets<Read> reads(chosen[0], nodes_, kNodeOf);
  std::vector<std::vector<Neighbors>> found(parts);
  ParallelFor(parts,
              [&](size_t i) { found[i] = ReadRuns(queries, PartOf(reads.all(), i, parts)); });
  for (size_t i = 1; i < parts; ++i) {
    for (size_t query = 0; query < queries.size(); ++query) found[0][query].Merge(found[i][query]);
  }
  return std::move(found[0]);
}

}  // namespace ventral
